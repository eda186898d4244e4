package host

import (
	"encoding/json"
	"testing"
)

func FuzzSkim(f *testing.F) {
	f.Add("plain", 0, false, uint8(0))
	f.Add(`","host":"x","cached":true,"vendor_calls":9,"verdicts":[{`, 0, false, uint8(0))
	f.Add(`a,\`, 12, true, uint8(2))
	f.Fuzz(func(t *testing.T, text string, calls int, cached bool, verdicts uint8) {
		data, err := json.Marshal(Event{
			Agent: text, Run: text, Host: "a.test", Method: text, VendorCalls: calls, Source: text,
			Decision: Decision{URL: text, Message: text, Cached: cached, Verdicts: make([]Verdict, verdicts)},
		})
		s := skimOf(data)
		if err != nil || s.host() != "a.test" || s.vendorCalls() != calls || s.cached() != cached || s.hasVerdicts != (verdicts > 0) {
			t.Errorf("%s is misread (%v)", data, err)
		}
	})
}
