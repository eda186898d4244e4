package plugins

import "time"

// Limits bound what one module may use. A field of zero or less means its
// default.
type Limits struct {
	// ModuleBytes bounds the .wasm file. The default is 32 MiB.
	ModuleBytes int
	// MemoryBytes bounds an instance's memory. The default is 64 MiB.
	MemoryBytes int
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
		MemoryBytes:   positive(l.MemoryBytes, 64<<20),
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

const pageBytes = 64 << 10

// memoryPages is MemoryBytes in Wasm pages, within what Wasm can address.
func (l Limits) memoryPages() uint32 {
	return uint32(min(max(l.MemoryBytes/pageBytes, 1), 1<<16-1))
}
