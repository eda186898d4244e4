package plugins

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// A Source says where a module's bytes come from.
type Source struct {
	// Name appears in errors and progress reports.
	Name string
	// Digest is the SHA-256 of the module, in lower-case hex. It names the
	// module in the disk cache, so a warm start never calls Read.
	Digest string
	// Read returns the module. Bytes that do not match Digest are refused.
	Read func() ([]byte, error)
}

// Bytes returns the Source of a module that is already in memory.
func Bytes(name string, wasm []byte) Source {
	return Source{Name: name, Digest: digest(wasm), Read: func() ([]byte, error) { return wasm, nil }}
}

func (s Source) verified(maxBytes int) ([]byte, error) {
	wasm, err := s.Read()
	if err != nil {
		return nil, err
	}
	if len(wasm) > maxBytes {
		return nil, fmt.Errorf("its size is %d bytes, over the limit of %d", len(wasm), maxBytes)
	}
	if got := digest(wasm); got != s.Digest {
		return nil, fmt.Errorf("its digest is %s, but %s was expected", got, s.Digest)
	}
	return wasm, nil
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
