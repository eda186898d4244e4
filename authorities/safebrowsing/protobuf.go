package main

import (
	"crypto/sha256"
	"iter"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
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
			return string(new(decoder).bytes(f))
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
		case 2:
			if f.wire == protowire.BytesType { // packed
				f.data = d.bytes(f)
			}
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

// A field's data is all that follows its tag.
type field struct {
	number protowire.Number
	wire   protowire.Type
	data   []byte
}

func (d *decoder) fields(message []byte) iter.Seq[field] {
	return func(yield func(field) bool) {
		for len(message) > 0 && !d.broken {
			number, wire, n := protowire.ConsumeField(message)
			if d.broken = n < 0 || wire == protowire.StartGroupType; d.broken {
				return
			}
			_, _, tag := protowire.ConsumeTag(message)
			if !yield(field{number, wire, message[tag:n]}) {
				return
			}
			message = message[n:]
		}
	}
}

func (d *decoder) bytes(f field) []byte {
	data, n := protowire.ConsumeBytes(f.data)
	d.broken = d.broken || n < 0 || f.wire != protowire.BytesType
	return data
}

// varint consumes one varint from the front of rest.
func (d *decoder) varint(rest *[]byte) uint64 {
	value, n := protowire.ConsumeVarint(*rest)
	if n < 0 {
		d.broken, n = true, len(*rest)
	}
	*rest = (*rest)[n:]
	return value
}
