package redis

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
	"time"

	"github.com/belay/belay/cache"
)

// Records are spread over shards. The braces put all the keys of a shard in one
// slot of a cluster, so that a script can change a record and its indexes at once:
//
//	belay:{7}:record:KEY   a header, then the value
//	belay:{7}:keys:KIND    the keys of one kind, scored by expiry, for List
//	belay:{7}:kinds        the kinds, likewise
//	belay:{7}:receipt:ID   proof that a write was applied, in case it is sent again
//	belay:{log}:entries    the log, a stream
//	belay:{log}:format1    the retention of the entries that do not name theirs
const shards = 16

func checksum(b []byte) uint32 { return crc32.ChecksumIEEE(b) }

// shard returns the beginning of all the Redis keys of shard n.
func (s *Store) shard(n uint32) string { return s.prefix + ":{" + strconv.Itoa(int(n%shards)) + "}:" }

func (s *Store) shardOf(key string) string { return s.shard(checksum([]byte(key))) }

func (s *Store) recordKey(key string) string { return s.shardOf(key) + "record:" + key }

// kind returns key up to and including its first slash, or "" if it has none.
func kind(key string) string { return key[:strings.IndexByte(key, '/')+1] }

// A header begins every stored record.
type header struct {
	Magic    [3]byte
	Version  byte
	Checksum uint32 // of all that follows
	Nonce    [8]byte
	// Expires, in Unix milliseconds, counts only if the key has no TTL.
	Expires int64
	Durable bool
}

const (
	magic         = "BLY"
	formatVersion = 2
	checkedFrom   = 8
	headerSize    = 25
)

var errDamaged = errors.New("it is damaged; delete it")

// A stored record is the zero value if its key does not exist.
type stored struct {
	// revision is the header. No two writes have the same one.
	revision []byte
	value    []byte // nil once expired
	durable  bool
	expires  time.Time
}

func encode(r cache.Record) []byte {
	h := header{Magic: [3]byte([]byte(magic)), Version: 1, Expires: time.Now().Add(r.TTL).UnixMilli(), Durable: r.Durable}
	// Only a durable record has changed in format 2: its key has no TTL. The first
	// release refuses it by name, and goes on with the others.
	if r.Durable {
		h.Version = formatVersion
	}
	rand.Read(h.Nonce[:])
	raw, _ := binary.Append(nil, binary.BigEndian, h) // fails only for a type without a fixed size
	raw = append(raw, r.Value...)
	binary.BigEndian.PutUint32(raw[checkedFrom-4:], checksum(raw[checkedFrom:]))
	return raw
}

func decode(raw []byte) (stored, error) {
	if rest, ok := bytes.CutPrefix(raw, []byte(magic)); ok && len(rest) > 0 && rest[0] > formatVersion {
		return stored{}, fmt.Errorf("%w; upgrade Belay, or give this version a prefix of its own", cache.ErrNewerFormat)
	}
	var h header
	_, err := binary.Decode(raw, binary.BigEndian, &h)
	if err != nil || string(h.Magic[:]) != magic || h.Version == 0 || h.Checksum != checksum(raw[checkedFrom:]) {
		return stored{}, errDamaged
	}
	return stored{revision: raw[:headerSize], value: raw[headerSize:], durable: h.Durable, expires: time.UnixMilli(h.Expires)}, nil
}
