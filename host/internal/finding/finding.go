// Package finding says why a URL cannot simply be allowed.
package finding

import (
	"slices"
	"strings"
)

// The codes of findings. A decision takes the code of its gravest finding.
const (
	PrivateAddress = "private_address"
	Unsafe         = "unsafe"
	Unknown        = "unknown"
	Threshold      = "threshold"
	Restricted     = "restricted"
	Unavailable    = "unavailable"
	Action         = "action"
)

var gravestFirst = [...]string{PrivateAddress, Unsafe, Unknown, Threshold, Restricted, Unavailable, Action}

// A Finding holds Belay's own words and checked identifiers, and no text from a
// vendor or a page, so that it can be shown to a model.
type Finding struct {
	Code      string `json:"code"`
	Authority string `json:"authority,omitempty"`
	PageType  string `json:"page_type,omitempty"`
	Detail    string `json:"detail,omitempty"`
	// Earlier marks a flag from a previous check that still stands, because the
	// authority that raised it cannot be asked now.
	Earlier bool `json:"earlier,omitempty"`
	// Treatment is what the policy says to do about it.
	Treatment Treatment `json:"-"`
}

// A Treatment says what a finding leads to. A later one outranks an earlier.
type Treatment int

// The treatments.
const (
	Ask    Treatment = iota // a person, at once
	Strike                  // a block, and a person the second time
	Block                   // a block, every time
)

// Flags reports whether f speaks against the URL itself, here and now.
func (f Finding) Flags() bool {
	return f.Code != Unavailable && f.Code != Action && !f.Earlier
}

// sameKind includes the authority and the page type. To accept one checker's
// guess is not to accept another's report of malware, nor is a login a checkout.
func (f Finding) sameKind(g Finding) bool {
	return f.Code == g.Code && f.Authority == g.Authority && f.PageType == g.PageType
}

func (f Finding) String() string {
	var text string
	switch f.Code {
	case PrivateAddress:
		text = "the host is on a private network"
	case Unsafe:
		text = f.Authority + " found it unsafe"
	case Unknown:
		text = f.Authority + " could not vouch for it"
	case Threshold:
		text = f.Authority + " crossed a threshold"
	case Restricted:
		text = f.Authority + " says it is a page for people"
	case Unavailable:
		text = f.Authority + " could not answer"
	case Action:
		text = "the policy leaves this action to a person"
	}
	if detail := f.PageType + f.Detail; detail != "" {
		text += " (" + detail + ")"
	}
	if f.Earlier {
		text = "earlier, " + text
	}
	return text
}

// A List is all the findings of one check.
type List []Finding

// Flagged reports whether any finding flags the URL.
func (l List) Flagged() bool { return slices.ContainsFunc(l, Finding.Flags) }

// Treatment returns the strictest treatment in l.
func (l List) Treatment() Treatment {
	var strictest Treatment
	for _, f := range l {
		strictest = max(strictest, f.Treatment)
	}
	return strictest
}

// Code returns the code of the gravest finding of this check.
func (l List) Code() string {
	for _, code := range gravestFirst {
		if slices.ContainsFunc(l, func(f Finding) bool { return f.Code == code && !f.Earlier }) {
			return code
		}
	}
	return Unavailable
}

// Covers reports whether l has a finding of the same kind for each in other.
func (l List) Covers(other List) bool {
	for _, f := range other {
		if !slices.ContainsFunc(l, f.sameKind) {
			return false
		}
	}
	return true
}

// Kinds returns a text that is equal for lists that cover each other.
func (l List) Kinds() string {
	kinds := make([]string, len(l))
	for i, f := range l {
		kinds[i] = f.Code + "/" + f.Authority + "/" + f.PageType
	}
	slices.Sort(kinds)
	return strings.Join(slices.Compact(kinds), " ")
}

// Standing returns l with those of the earlier flags whose authority is now
// unavailable. Without them, approving an outage would open a URL that the
// vendor called unsafe a minute before it went down.
func (l List) Standing(earlier List) List {
	for _, f := range earlier {
		if f.Code != Unavailable && l.Covers(List{{Code: Unavailable, Authority: f.Authority}}) {
			f.Earlier = true
			l = append(l, f)
		}
	}
	return l
}

// Strings returns each finding in words.
func (l List) Strings() []string {
	texts := make([]string, len(l))
	for i, f := range l {
		texts[i] = f.String()
	}
	return texts
}

func (l List) String() string { return strings.Join(l.Strings(), "; ") }
