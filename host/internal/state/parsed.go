package state

import (
	"hash/maphash"
	"sync/atomic"

	"github.com/belay/belay/sdk/abi"
)

// maxParsed keeps a wordy authority from filling memory.
const maxParsed = 4 << 10

// parsedResults remembers what the text of some cached verdicts means. Parsing
// them is otherwise a fifth of a cached check, in BenchmarkCheck. It goes by the
// text alone, so it cannot be stale.
type parsedResults struct {
	seed   maphash.Seed
	recent [1024]atomic.Pointer[parsedResult]
}

type parsedResult struct {
	text   string
	result abi.Result
}

// parse returns a result whose lists are shared, and must not be changed.
func (p *parsedResults) parse(text []byte) (abi.Result, error) {
	place := &p.recent[maphash.Bytes(p.seed, text)%uint64(len(p.recent))]
	if known := place.Load(); known != nil && known.text == string(text) {
		return known.result, nil
	}
	result, err := abi.ParseResult(text)
	if err == nil && len(text) <= maxParsed {
		place.Store(&parsedResult{string(text), result})
	}
	return result, err
}
