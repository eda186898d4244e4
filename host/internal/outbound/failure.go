// Package outbound makes an authority's calls to its vendor: a [Client] retries
// them within the rate limit, and a [Breaker] around each whole check stops
// asking an authority that keeps failing.
//
// A hook is a process per check, so whatever must outlast one check is kept in
// the store.
package outbound

import (
	"fmt"
	"net/http"
	"time"

	"github.com/belay/belay/host/internal/rules"
)

// defaultWait is the pause after a 429 that names no wait.
const defaultWait = 10 * time.Second

// A Failure says why an authority gave no answer.
type Failure struct {
	Kind rules.Failure
	// Cause is in Belay's own words, and so is fit for a model to read.
	Cause string
	// Detail may quote the vendor or the module, and is for people only.
	Detail string
	// Called reports whether a request went out.
	Called bool
	// Blameless failures say nothing of the authority's health: a bad URL, a
	// cancelled caller, a limit of our own.
	Blameless bool
	// Wait is for how long the vendor asked to be left alone.
	Wait time.Duration
}

func (f *Failure) Error() string {
	if f.Detail == "" {
		return f.Cause
	}
	return f.Cause + ": " + f.Detail
}

// StatusFailure explains an HTTP status that a request did not expect.
func StatusFailure(status int) *Failure {
	f := &Failure{Cause: "the vendor failed"}
	switch status {
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden:
		f.Kind, f.Cause = rules.FailureKey, "the key or quota needs attention"
	case http.StatusTooManyRequests:
		f.Kind, f.Cause, f.Wait = rules.FailureQuota, "the vendor's rate limit or quota is reached", defaultWait
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		f.Cause = "the endpoint does not offer this service"
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusRequestURITooLong, http.StatusUnprocessableEntity,
		http.StatusRequestHeaderFieldsTooLarge, http.StatusUnavailableForLegalReasons:
		f = Declined()
	}
	switch {
	case status/100 == 3:
		f.Cause = "the endpoint redirects, and redirects are not followed"
	case status/100 == 5, status == http.StatusRequestTimeout:
		f.Kind = rules.FailureDown
	}
	f.Cause = fmt.Sprintf("%s (HTTP %d)", f.Cause, status)
	return f
}

// Declined is the failure of a check that lies with its URL alone.
func Declined() *Failure {
	return &Failure{Kind: rules.FailureDeclined, Cause: "this URL was rejected", Blameless: true}
}

func storeFailure(err error) *Failure {
	return &Failure{Cause: "the store failed", Detail: err.Error(), Blameless: true}
}

// Cancelled is the failure of a check whose caller has stopped waiting.
func Cancelled() *Failure {
	return &Failure{Cause: "the caller stopped waiting", Blameless: true}
}
