package plugins

import (
	"math"
	"time"

	"github.com/belay/belay/plugins/internal/meter"
)

// Limits bound what one module may use. A field of zero or less means its
// default.
type Limits struct {
	// ModuleBytes bounds the .wasm file. The default is 32 MiB.
	ModuleBytes int
	// CompileTime bounds a compile, which stops after the functions that it has
	// begun. The default is 2 minutes.
	CompileTime time.Duration
	// MemoryBytes bounds an instance's memory. The default is 64 MiB.
	MemoryBytes int
	// TableEntries bounds each of an instance's tables. The default is 200,000.
	TableEntries int
	// CallDepth bounds how deeply calls nest. A function counts once more for
	// every 500 instructions in it. The default is 10,000.
	CallDepth int
	// CallTime bounds the work on one message, start-up included, when the
	// caller's context does not end it sooner. The default is 5 seconds.
	CallTime time.Duration
	// OutputBytes bounds one reply. The default is 1 MiB.
	OutputBytes int
	// LogBytes bounds the standard error that is kept from one message. The
	// rest is dropped. The default is 4 KiB.
	LogBytes int

	// Rounds bounds how often one conversation may ask for requests, and
	// Requests how many it may ask for in all. The defaults are 4 and 8.
	Rounds, Requests int
	// ResponseBytes bounds the body of a vendor's response, after
	// decompression. The default is 1 MiB.
	ResponseBytes int

	// Instances bounds the live instances. Further calls wait. The default is 4.
	Instances int
	// InstanceAge is how long an instance is reused. The default is 10 minutes.
	InstanceAge time.Duration
}

func (l Limits) withDefaults() Limits {
	return Limits{
		ModuleBytes:   positive(l.ModuleBytes, 32<<20),
		CompileTime:   positive(l.CompileTime, 2*time.Minute),
		MemoryBytes:   positive(l.MemoryBytes, 64<<20),
		TableEntries:  positive(l.TableEntries, 200_000),
		CallDepth:     positive(l.CallDepth, 10_000),
		CallTime:      positive(l.CallTime, 5*time.Second),
		OutputBytes:   positive(l.OutputBytes, 1<<20),
		LogBytes:      positive(l.LogBytes, 4<<10),
		Rounds:        positive(l.Rounds, 4),
		Requests:      positive(l.Requests, 8),
		ResponseBytes: positive(l.ResponseBytes, 1<<20),
		Instances:     positive(l.Instances, 4),
		InstanceAge:   positive(l.InstanceAge, 10*time.Minute),
	}
}

func positive[T int | time.Duration](value, fallback T) T {
	if value > 0 {
		return value
	}
	return fallback
}

// metered returns the limits that are built into a module's code.
func (l Limits) metered() meter.Limits {
	const pageBytes, maxPages = 64 << 10, 1 << 16
	return meter.Limits{
		MemoryPages:  uint32(min(l.MemoryBytes/pageBytes, maxPages)),
		TableEntries: uint32(min(l.TableEntries, math.MaxInt32)),
		CallDepth:    int32(min(l.CallDepth, math.MaxInt32)),
	}
}
