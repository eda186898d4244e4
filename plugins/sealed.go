package plugins

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
)

// A sealed file ends in a checksum of its content, so that damage is noticed.

var errDamaged = errors.New("damaged cache entry")

func readSealed(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	end := len(data) - crc32.Size
	if end <= 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil, errDamaged
	}
	return data[:end], nil
}

// writeSealed needs no temporary file: a reader takes a half-written file for a
// damaged one, and does without it.
func writeSealed(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	sealed := binary.BigEndian.AppendUint32(slices.Clip(content), crc32.ChecksumIEEE(content))
	return os.WriteFile(path, sealed, 0o600)
}
