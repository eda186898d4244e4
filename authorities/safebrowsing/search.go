package main

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

var errUnreadable = errors.New("the answer from Google Safe Browsing is not a search result")

// The enumerations' names, in the order of their numbers from 1.
var (
	threatTypes = []string{"MALWARE", "SOCIAL_ENGINEERING", "UNWANTED_SOFTWARE", "POTENTIALLY_HARMFUL_APPLICATION"}
	attributes  = []string{"CANARY", "FRAME_ONLY"}
)

// A search is the answer to hashes:search.
type search struct {
	entries      []entry
	cacheSeconds uint64
}

// An entry lists one hash for one threat.
type entry struct {
	hash, threat string
	attributes   []string
}

// understood is false for an entry with a value that Google added later, which
// clients must ignore whole.
func (e entry) understood() bool {
	unknown := func(attribute string) bool { return !slices.Contains(attributes, attribute) }
	return slices.Contains(threatTypes, e.threat) && !slices.ContainsFunc(e.attributes, unknown)
}

func isProtobuf(response abi.Response) bool {
	return strings.Contains(strings.ToLower(response.Headers["content-type"]), "protobuf")
}

// parseSearch goes by the content type. "No match" can be an empty body, so a
// body that merely parses, such as a proxy's, must not pass for one.
func parseSearch(response abi.Response) (search, error) {
	if isProtobuf(response) {
		return protobufSearch(response.Bytes())
	}
	if body := response.JSON(); body.IsObject() {
		return jsonSearch(body)
	}
	return search{}, errUnreadable
}

func jsonSearch(body abi.JSON) (found search, err error) {
	hashes, duration := body.Get("fullHashes"), body.Get("cacheDuration")
	for range body.Members() {
		if hashes == "" && duration == "" {
			return found, errUnreadable // it has something to say, but not about a search
		}
	}
	if hashes != "" && !hashes.IsArray() {
		return found, errUnreadable
	}
	seconds, _, _ := strings.Cut(strings.TrimSuffix(duration.TextOr(""), "s"), ".")
	found.cacheSeconds, _ = strconv.ParseUint(seconds, 10, 64) // unreadable means not cached
	for listed := range hashes.Elements() {
		text := strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(listed.Get("fullHash").TextOr(""))
		hash, err := base64.RawStdEncoding.DecodeString(text)
		if err != nil || len(hash) != sha256.Size {
			return found, errUnreadable
		}
		for detail := range listed.Get("fullHashDetails").Elements() {
			e := entry{hash: string(hash), threat: jsonEnum(threatTypes, detail.Get("threatType"))}
			for attribute := range detail.Get("attributes").Elements() {
				e.attributes = append(e.attributes, jsonEnum(attributes, attribute))
			}
			found.entries = append(found.entries, e)
		}
	}
	return found, nil
}

// jsonEnum reads a name or a number, as protobuf's JSON form allows both.
func jsonEnum(names []string, value abi.JSON) string {
	return value.TextOr(enum(names, uint64(max(0, value.NumberOr(0)))))
}

func enum(names []string, number uint64) string {
	if number == 0 || number > uint64(len(names)) {
		return ""
	}
	return names[number-1]
}
