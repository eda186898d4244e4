package main

import (
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"math"
)

// The field numbers are those of google/security/safebrowsing/v5/safebrowsing.proto.

func protobufSearch(body []byte) (found search, err error) {
	var d decoder
	for f := range d.fields(body) {
		switch f.number {
		case 1:
			found.entries = append(found.entries, d.fullHash(d.bytes(f))...)
		case 2:
			found.cacheSeconds = d.seconds(d.bytes(f))
		}
	}
	if d.broken {
		return search{}, errUnreadable
	}
	return found, nil
}

// statusMessage reads the message of a google.rpc.Status.
func statusMessage(body []byte) string {
	for f := range new(decoder).fields(body) {
		if f.number == 2 {
			return string(f.data)
		}
	}
	return ""
}

// A decoder reads protobuf, and remembers whether any of it was malformed.
type decoder struct{ broken bool }

func (d *decoder) fullHash(message []byte) []entry {
	var hash []byte
	var entries []entry
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			hash = d.bytes(f)
		case 2:
			entries = append(entries, d.detail(d.bytes(f)))
		}
	}
	d.broken = d.broken || len(hash) != sha256.Size
	for i := range entries {
		entries[i].hash = string(hash)
	}
	return entries
}

func (d *decoder) detail(message []byte) (e entry) {
	for f := range d.fields(message) {
		switch f.number {
		case 1:
			e.threat = enum(threatTypes, d.varint(&f.data))
		case 2: // packed or not, data is a run of varints
			for len(f.data) > 0 {
				e.attributes = append(e.attributes, enum(attributes, d.varint(&f.data)))
			}
		}
	}
	return e
}

func (d *decoder) seconds(duration []byte) (seconds uint64) {
	for f := range d.fields(duration) {
		if f.number == 1 {
			seconds = d.varint(&f.data)
		}
	}
	if seconds > math.MaxInt64 { // negative
		return 0
	}
	return seconds
}

// Protobuf's wire types.
const (
	wireVarint  = 0
	wireFixed64 = 1
	wireBytes   = 2
	wireFixed32 = 5
)

type field struct {
	number, wire uint64
	data         []byte
}

func (d *decoder) bytes(f field) []byte {
	d.broken = d.broken || f.wire != wireBytes
	return f.data
}

func (d *decoder) fields(message []byte) iter.Seq[field] {
	return func(yield func(field) bool) {
		for len(message) > 0 && !d.broken {
			tag := d.varint(&message)
			size := d.size(tag&7, &message)
			if tag>>3 == 0 || size > uint64(len(message)) {
				d.broken = true
			}
			if d.broken || !yield(field{tag >> 3, tag & 7, message[:size]}) {
				return
			}
			message = message[size:]
		}
	}
}

// size returns the length of the data that follows a tag.
func (d *decoder) size(wire uint64, rest *[]byte) uint64 {
	switch wire {
	case wireVarint:
		after := *rest
		d.varint(&after)
		return uint64(len(*rest) - len(after))
	case wireBytes:
		return d.varint(rest)
	case wireFixed64:
		return 8
	case wireFixed32:
		return 4
	}
	d.broken = true
	return 0
}

// varint consumes one varint from the front of rest.
func (d *decoder) varint(rest *[]byte) uint64 {
	value, n := binary.Uvarint(*rest)
	if n <= 0 {
		d.broken, n = true, len(*rest)
	}
	*rest = (*rest)[n:]
	return value
}
