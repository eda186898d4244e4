package host

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/belay/belay/sdk/abi"
)

// encode returns JSON that [json.Unmarshal] reads as e. It writes a decision
// without reflection, which would be a third of a cached check's cost.
func (e *Event) encode() ([]byte, error) {
	if e.Kind != EventDecision {
		return json.Marshal(*e)
	}
	var room [2048]byte
	b := e.Time.AppendFormat(append(room[:0], `{"event":"decision","time":"`...), time.RFC3339Nano)
	b = append(b, '"')
	for _, field := range [...]struct{ key, text string }{
		{`,"agent":`, e.Agent},
		{`,"run":`, e.Run},
		{`,"host":`, e.Host},
		{`,"method":`, e.Method},
		{`,"action":`, string(e.Action)},
		{`,"url":`, e.URL},
		{`,"outcome":`, string(e.Outcome)},
		{`,"would":`, string(e.Would)},
		{`,"code":`, string(e.Code)},
		{`,"message":`, e.Message},
		{`,"approval":`, e.Approval},
		{`,"source":`, e.Source},
	} {
		if field.text != "" {
			b = abi.AppendQuote(append(b, field.key...), field.text)
		}
	}
	b = strconv.AppendInt(append(b, `,"strikes":`...), int64(e.Strikes), 10)
	b = strconv.AppendInt(append(b, `,"vendor_calls":`...), int64(e.VendorCalls), 10)
	b = strconv.AppendBool(append(b, `,"cached":`...), e.Cached)
	b = append(b, `,"verdicts":[`...)
	for i := range e.Verdicts {
		if i > 0 {
			b = append(b, ',')
		}
		b = e.Verdicts[i].appendJSON(b)
	}
	return append([]byte(nil), append(b, "]}"...)...), nil
}

// appendJSON writes v as the result that it came from, with the host's fields added.
func (v *Verdict) appendJSON(b []byte) []byte {
	result := abi.Result{
		Verdict: v.Verdict, PageType: v.PageType, Risk: v.Risk, Confidence: v.Confidence, Reason: v.Reason, Signals: v.Signals,
	}
	b = result.AppendJSON(b)
	b = abi.AppendQuote(append(b[:len(b)-len("}")], `,"authority":`...), v.Authority)
	if len(v.Signals) == 0 {
		b = append(b, `,"signals":[]`...)
	}
	return append(strconv.AppendBool(append(b, `,"cached":`...), v.Cached), '}')
}
