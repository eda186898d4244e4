package rules

import (
	"net/netip"

	"github.com/belay/belay/host/internal/pattern"
)

// A Policy is the configuration as it applies to one agent.
type Policy struct {
	Observe       bool
	Allow, Deny   pattern.List
	BlockUnlisted bool
	HasBlockLists bool
	Provenance    string
	Budget        Budget
	// PageTypes and Actions hold the treatments that the user set.
	PageTypes, Actions map[string]Treatment
	PublicRanges       []netip.Prefix
	Authorities        []Authority
	// Config is equal between policies that make the same findings of a URL.
	Config string
}

// The settings of provenance.
const (
	ProvenanceOff    = "off"
	ProvenanceStrict = "strict"
	ProvenanceLinks  = "links"
)

// A Budget caps one run. Zero is no cap.
type Budget struct {
	Pages, VendorCalls int
}

// An Authority is what the rules know of one that is switched on.
type Authority struct {
	Name string
	// Remote is set if it calls a vendor.
	Remote bool
	// PageTypes are those that it can report.
	PageTypes  []string
	Thresholds Thresholds
	// Config stands for its module, settings, endpoint, key and thresholds. Only
	// the same Config can take back what it found.
	Config string
}

// raised reports whether f came from a as it is configured now, or may have.
func (a *Authority) raised(f Finding) bool {
	return f.Authority == a.Name && (f.Config == a.Config || f.Config == "")
}

// A Treatment is what a policy does about a page type, an action or a finding.
type Treatment string

// The treatments.
const (
	Allow Treatment = "allow" // waive the page type
	Check Treatment = "check" // let the action go through the usual rules
	Ask   Treatment = "ask"   // a person, at once
	Flag  Treatment = "flag"  // a block, and a person the second time
	Block Treatment = "block" // a block, every time
)

// Treatment returns what p does about a page type.
func (p *Policy) Treatment(pageType string) Treatment {
	if t, ok := p.PageTypes[pageType]; ok {
		return t
	}
	return Flag
}
