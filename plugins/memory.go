package plugins

import (
	"slices"

	"github.com/tetratelabs/wazero/experimental"
)

// memory is an instance's linear memory. Where the system allows, it lies outside
// Go's heap in a mapping of its greatest size. It then grows without a copy,
// costs only the pages that the guest touches, and is gone when it is freed.
type memory struct {
	owner   *instance
	mapping []byte
	buffer  []byte
}

// Allocate implements [experimental.MemoryAllocator].
func (m *memory) Allocate(_, _ uint64) experimental.LinearMemory {
	m.mapping = mapMemory(m.owner.limits.MemoryBytes)
	m.buffer = m.mapping[:0]
	return m
}

// Reallocate stops a guest at its limit, rather than leave it to crash in a way
// that hides the cause.
func (m *memory) Reallocate(size uint64) []byte {
	if limit := m.owner.limits.MemoryBytes; size > uint64(limit) {
		m.owner.stop(faultf("the module asked for over %d bytes of memory", limit))
	}
	m.buffer = slices.Grow(m.buffer, int(size)-len(m.buffer))[:size]
	return m.buffer[:size:size]
}

// Free may be called more than once.
func (m *memory) Free() {
	if m.mapping != nil {
		unmapMemory(m.mapping)
	}
	m.mapping, m.buffer = nil, nil
}
