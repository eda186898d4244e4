package audit

import (
	"bytes"
	"encoding/json"
	"hash/maphash"
	"slices"

	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/sdk/abi"
)

// maxEncoded keeps a wordy authority from filling memory.
const maxEncoded = 8 << 10

// encodedVerdicts remembers the JSON of the verdicts on some recent sites. To
// encode them anew each time is a sixth of a cached check, in BenchmarkCheck.
type encodedVerdicts struct {
	seed   maphash.Seed
	buffer bytes.Buffer
	recent [256]struct {
		verdicts []rules.Verdict
		data     []byte
	}
}

// encode returns the JSON of e, with its verdicts in the place of the empty list.
// No text can pass for that list, since a quote within a string is escaped.
func (v *encodedVerdicts) encode(e *Event) ([]byte, error) {
	v.buffer.Reset()
	err := json.NewEncoder(&v.buffer).Encode(e.Value)
	data := bytes.TrimSuffix(v.buffer.Bytes(), []byte("\n"))
	if err != nil || len(e.Verdicts) == 0 {
		return bytes.Clone(data), err
	}
	place := &v.recent[maphash.String(v.seed, e.Labels.Site)%uint64(len(v.recent))]
	list := place.data
	if !slices.EqualFunc(place.verdicts, e.Verdicts, sameVerdict) {
		all := slices.Clone(e.Verdicts)
		for i := range all {
			if all[i].Signals == nil {
				all[i].Signals = []abi.Signal{}
			}
		}
		if list, err = json.Marshal(all); err != nil {
			return nil, err
		} else if len(list) <= maxEncoded {
			place.verdicts, place.data = e.Verdicts, list
		}
	}
	before, after, _ := bytes.Cut(data, []byte(`"verdicts":[]`))
	return slices.Concat(before, []byte(`"verdicts":`), list, after), nil
}

func sameVerdict(a, b rules.Verdict) bool {
	return a.Authority == b.Authority && a.Verdict == b.Verdict && a.PageType == b.PageType && a.Risk == b.Risk &&
		a.Confidence == b.Confidence && a.Reason == b.Reason && a.Cached == b.Cached &&
		slices.Equal(a.PageTypes, b.PageTypes) && slices.Equal(a.Signals, b.Signals)
}
