package host

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/belay/belay/sdk/abi"
)

// fill gives every field within v a value, so that a new one cannot be forgotten.
func fill(v reflect.Value, text string, n int64) {
	switch v.Interface().(type) {
	case abi.JSON:
		v.SetString(string(abi.Quote(text)))
	case string, Outcome, Code, Action, abi.Verdict:
		v.SetString(text)
	case int:
		v.SetInt(n)
	case float64:
		v.SetFloat(float64(n) / 7)
	case bool:
		v.SetBool(n != 0)
	case []Verdict, []abi.Signal:
		length := int(uint64(n) % 3)
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		for i := range length {
			fill(v.Index(i), text, n-int64(i))
		}
	default:
		for _, field := range v.Fields() {
			fill(field, text, n)
		}
	}
}

func FuzzLoggedDecisionReadsBackWhole(f *testing.F) {
	f.Add("", int64(0))
	f.Add("a", int64(1))
	f.Add("\"\\\n\x00<é\u2028", int64(2))
	f.Add(strings.Repeat("long", 1000), int64(-5))
	f.Fuzz(func(t *testing.T, text string, n int64) {
		text = strings.ToValidUTF8(text, "")
		want := Event{
			Kind: EventDecision, Time: time.Unix(0, n).UTC(), VendorCalls: int(n),
			Agent: text, Run: text, Host: text, Method: text, Action: Action(text), Source: text,
		}
		fill(reflect.ValueOf(&want.Decision).Elem(), text, n)
		var got Event
		data, err := want.encode()
		if err == nil {
			err = json.Unmarshal(data, &got)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s\nreads as %+v, %v\nwant %+v", data, got, err, want)
		}
	})
}
