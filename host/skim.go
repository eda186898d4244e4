package host

import (
	"bytes"
	"strconv"
)

// A skim reads single fields of a logged [Event], many times faster than
// decoding it. It is the JSON up to the verdicts. That part is flat, and a quote
// within its strings is escaped, so no text can pass for a field's name.
type skim struct {
	head        []byte
	hasVerdicts bool
}

func skimOf(data []byte) skim {
	head, verdicts, _ := bytes.Cut(data, []byte(`,"verdicts":[`))
	return skim{head: head, hasVerdicts: bytes.HasPrefix(verdicts, []byte("{"))}
}

// field returns the value after key, or "".
func (s skim) field(key string) string {
	_, rest, _ := bytes.Cut(s.head, []byte(key))
	value, _, _ := bytes.Cut(rest, []byte(`,"`))
	return string(bytes.Trim(value, `"`))
}

func (s skim) host() string { return s.field(`,"host":`) }

func (s skim) cached() bool { return s.field(`,"cached":`) == "true" }

func (s skim) vendorCalls() int {
	calls, _ := strconv.Atoi(s.field(`,"vendor_calls":`)) // zero is left out
	return calls
}
