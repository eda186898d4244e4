package rules

import (
	"slices"
	"strings"
)

// The codes of findings.
const (
	PrivateAddress Code = "private_address"
	Unsafe         Code = "unsafe"
	Unknown        Code = "unknown"
	Threshold      Code = "threshold"
	Restricted     Code = "restricted"
	Unavailable    Code = "unavailable"
	Action         Code = "action"
)

var gravestFirst = [...]Code{PrivateAddress, Unsafe, Unknown, Threshold, Restricted, Unavailable, Action}

// A Finding is a reason not to allow. It holds Belay's own words and checked
// identifiers, and no text from a vendor or a page, so a model may read it.
type Finding struct {
	Code      Code    `json:"code"`
	Authority string  `json:"authority,omitempty"`
	PageType  string  `json:"page_type,omitempty"`
	Failure   Failure `json:"failure,omitempty"`
	Detail    string  `json:"detail,omitempty"`
	// Config is the authority's [Authority.Config]. Store format 1 has none.
	Config string `json:"config,omitempty"`
	// Earlier marks a flag that stands because its authority is silent now.
	Earlier bool `json:"earlier,omitempty"`

	treatment Treatment
}

// SameKind reports whether a yes to f is a yes to g. To accept one checker's
// guess is not to accept another's report of malware, nor is a login a checkout.
func (f Finding) SameKind(g Finding) bool {
	return f.Code == g.Code && f.Authority == g.Authority && f.PageType == g.PageType && f.Failure == g.Failure
}

// flags reports whether f speaks against the URL itself, here and now.
func (f Finding) flags() bool {
	return f.Code != Unavailable && f.Code != Action && !f.Earlier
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

// Findings are all that stands against one request.
type Findings []Finding

func (l Findings) has(f Finding) bool { return slices.ContainsFunc(l, f.SameKind) }

func (l Findings) flagged() bool { return slices.ContainsFunc(l, Finding.flags) }

// treatment returns the strictest in l.
func (l Findings) treatment() Treatment {
	for _, t := range [...]Treatment{Block, Flag, Ask} {
		if slices.ContainsFunc(l, func(f Finding) bool { return f.treatment == t }) {
			return t
		}
	}
	return Allow
}

// Code returns the code of the gravest finding. An earlier flag counts as the
// outage that brought it up, unless the policy blocks it.
func (l Findings) Code() Code {
	for _, code := range gravestFirst {
		if slices.ContainsFunc(l, func(f Finding) bool { return f.Code == code && (!f.Earlier || f.treatment == Block) }) {
			return code
		}
	}
	return Unavailable
}

// Kinds returns a text that is equal for lists with the same kinds of finding.
func (l Findings) Kinds() string {
	kinds := make([]string, len(l))
	for i, f := range l {
		kinds[i] = strings.Join([]string{string(f.Code), f.Authority, f.PageType, string(f.Failure)}, "/")
	}
	slices.Sort(kinds)
	return strings.Join(slices.Compact(kinds), " ")
}

// Down names the authorities that are down, if nothing else is in l. One that
// only declined this URL is not down.
func (l Findings) Down() (authorities []string) {
	for _, f := range l {
		if f.Code != Unavailable {
			return nil
		}
		if f.Failure != FailureDeclined {
			authorities = append(authorities, f.Authority)
		}
	}
	return authorities
}

// Strings returns each finding in words.
func (l Findings) Strings() []string {
	texts := make([]string, len(l))
	for i, f := range l {
		texts[i] = f.String()
	}
	return texts
}

func (l Findings) String() string { return strings.Join(l.Strings(), "; ") }
