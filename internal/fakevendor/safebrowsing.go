package fakevendor

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"net/http"
	"slices"
	"strings"
)

// Safe Browsing's threat types and attributes, by their numbers on the wire.
const (
	Malware           = 1
	SocialEngineering = 2

	Canary    = 1
	FrameOnly = 2
)

// SafeBrowsing is the hashes:search call of Google Safe Browsing v5. It answers
// in protobuf, with a cache duration of five minutes.
type SafeBrowsing struct {
	Fake
	key    string
	listed []listing
}

type listing struct {
	hash   [sha256.Size]byte
	detail []byte
}

// NewSafeBrowsing returns a service that accepts key and lists nothing.
func NewSafeBrowsing(key string) *SafeBrowsing {
	s := &SafeBrowsing{key: key}
	s.answer = s.search
	return s
}

// List lists an expression, such as "bad.test/" for a whole host.
func (s *SafeBrowsing) List(expression string, threat byte, attributes ...byte) {
	s.ListHash(sha256.Sum256([]byte(expression)), threat, attributes...)
}

// ListHash lists a hash, which need not be that of any URL.
func (s *SafeBrowsing) ListHash(hash [sha256.Size]byte, threat byte, attributes ...byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	detail := varintField(1, uint64(threat))
	if len(attributes) > 0 {
		detail = append(detail, bytesField(2, attributes)...)
	}
	s.listed = append(s.listed, listing{hash, detail})
}

func (s *SafeBrowsing) search(r *http.Request) Reply {
	prefixes := r.URL.Query()["hashPrefixes"]
	switch {
	case r.Method != http.MethodGet || r.URL.Path != "/v5/hashes:search":
		return googleError(http.StatusNotFound, "NOT_FOUND", "Not found")
	case r.Header.Get("X-Goog-Api-Key") != s.key && r.URL.Query().Get("key") != s.key:
		return googleError(http.StatusForbidden, "PERMISSION_DENIED", "API key not valid")
	case len(prefixes) == 0 || len(prefixes) > 1000:
		return googleError(http.StatusBadRequest, "INVALID_ARGUMENT", "Send 1 to 1000 hash prefixes")
	}
	var body []byte
	for _, text := range prefixes {
		prefix, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(text))
		if err != nil || len(prefix) != 4 {
			return googleError(http.StatusBadRequest, "INVALID_ARGUMENT", "A hash prefix has 4 bytes")
		}
		for _, l := range s.listed {
			if bytes.HasPrefix(l.hash[:], prefix) {
				body = append(body, bytesField(1, slices.Concat(bytesField(1, l.hash[:]), bytesField(2, l.detail)))...)
			}
		}
	}
	body = append(body, bytesField(2, varintField(1, 300))...)
	return Reply{Header: http.Header{"Content-Type": {"application/x-protobuf"}}, Body: string(body)}
}

func googleError(status int, name, message string) Reply {
	return jsonReply(status, object{"error": object{"code": status, "status": name, "message": message}})
}

func varintField(number byte, value uint64) []byte {
	return binary.AppendUvarint([]byte{number << 3}, value)
}

func bytesField(number byte, data []byte) []byte {
	return append(binary.AppendUvarint([]byte{number<<3 | 2}, uint64(len(data))), data...)
}
