package outbound

import (
	"testing"

	"github.com/belay/belay/host/internal/rules"
)

// A yes to a vendor that is down must cover nothing that a URL can bring about.
func TestOnlyAServerErrorIsAVendorThatIsDown(t *testing.T) {
	for status, want := range map[int]rules.Failure{
		500: rules.FailureDown, 503: rules.FailureDown, 408: rules.FailureDown, 403: rules.FailureKey, 429: rules.FailureQuota,
		400: rules.FailureDeclined, 414: rules.FailureDeclined, 431: rules.FailureDeclined, 302: "", 404: "", 406: "", 418: "",
	} {
		if f := StatusFailure(status); f.Kind != want || f.Blameless != (want == rules.FailureDeclined) {
			t.Errorf("%d: got %+v, want %q", status, f, want)
		}
	}
}
