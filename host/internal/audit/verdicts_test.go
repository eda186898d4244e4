package audit

import (
	"encoding/json"
	"hash/maphash"
	"reflect"
	"testing"

	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/sdk/abi"
)

func TestRememberedVerdictsAreNeverAnothers(t *testing.T) {
	type event struct {
		Message  string          `json:"message"`
		Verdicts []rules.Verdict `json:"verdicts"`
	}
	encoded := encodedVerdicts{seed: maphash.MakeSeed()}
	verdict := rules.Verdict{Signals: []abi.Signal{}}
	full := rules.Verdict{
		Authority: "a", Verdict: abi.Restricted, PageType: "login", PageTypes: []string{"login"}, Risk: 1, Confidence: 1,
		Reason: "r", Signals: []abi.Signal{{Name: "s"}}, Cached: true,
	}
	for field := range reflect.TypeFor[rules.Verdict]().NumField() {
		value := reflect.ValueOf(full).Field(field)
		if value.IsZero() {
			t.Fatalf("field %d is not tried", field)
		}
		reflect.ValueOf(&verdict).Elem().Field(field).Set(value)
		e := event{`"verdicts":[]`, []rules.Verdict{verdict}}
		want, _ := json.Marshal(e)
		for range 2 {
			got, err := encoded.encode(&Event{Value: event{e.Message, []rules.Verdict{}}, Verdicts: e.Verdicts})
			if string(got) != string(want) || err != nil {
				t.Errorf("got  %s, %v\nwant %s", got, err, want)
			}
		}
	}
}
