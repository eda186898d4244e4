package host

import (
	"slices"
	"testing"
)

func TestSuggestionsOpenNoMoreThanWhatWasStopped(t *testing.T) {
	stop := func(url string, code Code, strikes int) Event {
		return Event{Kind: EventDecision, Decision: Decision{URL: url, Outcome: Block, Code: code, Strikes: strikes}}
	}
	stops := []Event{
		stop("http://localhost:3000/app", CodePrivateAddress, 1),
		stop("https://shop.test/cart/", CodeRestricted, 1),
		stop("https://wiki.test/", CodePrivateAddress, 0), // a public name with a private address

		stop("https://forum.test/?action=login", CodeRestricted, 1),
		stop("http://10.0.0.1/admin", CodePrivateAddress, 0), // where a public page redirected to
		stop("http://169.254.0.1/", CodePrivateAddress, 1),
	}
	r := newRig(t, "")
	for _, e := range slices.Repeat(stops, 2) {
		r.append(r.setup, &e, nil, nil)
	}
	report, err := r.Report(t.Context(), LogFilter{})
	want := []Count{{"http://localhost:3000", 2}, {"https://shop.test/cart", 2}, {"https://wiki.test", 2}}
	if err != nil || !slices.Equal(report.Suggestions, want) {
		t.Errorf("got %v (%v), want %v", report.Suggestions, err, want)
	}
}
