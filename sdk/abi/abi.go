// Package abi holds the wire types of the plugin protocol: the [Message] that
// the host writes to a module, and the [Reply] that the module writes back.
// Each is one line of JSON. docs/protocol.md is the specification.
//
// The package uses no reflection, because encoding/json doubles the size of a
// Go module and makes each call ten times slower. The struct tags give the
// same wire form through encoding/json.
package abi

// Version is the protocol version that this package speaks.
const Version = 1

// Op names what a message asks of a module.
type Op string

// The operations. A module that offers OpPlan says so in [Info.Ops].
const (
	OpDescribe Op = "describe"
	OpCheck    Op = "check"
	OpPlan     Op = "plan"
)

// A Message goes from the host to a module.
type Message struct {
	ABI      int  `json:"abi"`
	Op       Op   `json:"op"`
	Settings JSON `json:"settings"`

	// ID is random, and the same in every round of one check. It suits an
	// idempotency key.
	ID string `json:"id,omitempty"`
	// Time is when the check began, in Unix seconds.
	Time   int64  `json:"time,omitempty"`
	Target Target `json:"target,omitzero"`

	// State and Responses answer the Requests of the previous [Reply].
	State     string     `json:"state,omitempty"`
	Responses []Response `json:"responses,omitempty"`
}

// A Target is the URL in question, already parsed as a browser would.
type Target struct {
	URL    string `json:"url"`
	Scheme string `json:"scheme"`
	// Host is lower-case ASCII, with no port, brackets or final dot.
	Host string `json:"host"`
	// UnicodeHost is Host as a person reads it. It is empty unless Host has
	// Punycode labels.
	UnicodeHost string `json:"unicode_host,omitempty"`
	// Port is empty for the scheme's default.
	Port string `json:"port,omitempty"`
	// Site is the registrable domain by the Public Suffix List, so that each
	// tenant of a platform is its own site. It is Host where there is none.
	Site string `json:"site"`
	Path string `json:"path"`
	// Query and Fragment come without their leading ? and #.
	Query string `json:"query"`
	// Fragment and Userinfo reach offline authorities only.
	Fragment string `json:"fragment,omitempty"`
	Userinfo string `json:"userinfo,omitempty"`
	Method   string `json:"method"`
	Action   string `json:"action"`
}

// A Reply goes from a module to the host. Exactly one of Info, Requests,
// Result, Plan and Error is set.
type Reply struct {
	ABI      int       `json:"abi"`
	Info     *Info     `json:"info,omitempty"`
	Requests []Request `json:"requests,omitempty"`
	// State comes back unchanged with the responses to Requests. The next
	// message may reach another instance, so nothing else carries over.
	State  string  `json:"state,omitempty"`
	Result *Result `json:"result,omitempty"`
	Plan   *Plan   `json:"plan,omitempty"`
	Error  *Error  `json:"error,omitempty"`
}

// An Error says why a module has no answer.
type Error struct {
	Message string `json:"message"`
	// RetryAfterSeconds passes on a vendor's requested wait. The host pauses
	// the authority for that long.
	RetryAfterSeconds float64 `json:"retry_after_seconds,omitempty"`
	// URLOnly says that the fault lies with this URL, so that it does not
	// count against the authority's health.
	URLOnly bool `json:"url_only,omitempty"`
}

func (e *Error) Error() string { return e.Message }
