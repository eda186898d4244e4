package api

import (
	"net/netip"

	"github.com/belay/belay/host"
)

// A Check is the body of POST /v1/check.
type Check struct {
	host.Request
	WaitSeconds float64 `json:"wait_seconds,omitempty"`
}

// An AddressCheck is the body of POST /v1/check/addresses.
type AddressCheck struct {
	host.Request
	Addresses []netip.Addr `json:"addresses"`
}

// Seen answers POST /v1/seen.
type Seen struct {
	Links int `json:"links"`
}

// An Inheritance is the body of POST /v1/inherit.
type Inheritance struct {
	Run    string `json:"run"`
	Parent string `json:"parent"`
	Agent  string `json:"agent,omitempty"`
}

// An Answer is the body of an approval, a refusal or a revocation.
type Answer struct {
	Scope host.Scope `json:"scope,omitempty"`
	// ForSeconds is a pointer so that a zero is refused, and not taken for a day.
	ForSeconds *float64 `json:"for_seconds,omitempty"`
	By         string   `json:"by,omitempty"`
}

// A Standing is all that an agent may know of a request.
type Standing struct {
	ID     string      `json:"id"`
	Status host.Status `json:"status"`
}

// Approvals answers GET /v1/approvals.
type Approvals struct {
	Approvals []host.Approval `json:"approvals"`
}

// An Error is the body of every status from 400 up.
type Error struct {
	Status  int    `json:"-"`
	Message string `json:"error"`
}

func (e *Error) Error() string { return e.Message }
