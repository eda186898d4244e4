package meter

import (
	"cmp"
	"slices"
)

func (m *module) rewriteElements(r *reader) []byte {
	count := r.count(maxElements, "element segments")
	out := appendU32(nil, count)
	for range count {
		out = m.appendElementSegment(out, r)
	}
	return out
}

func (m *module) appendElementSegment(out []byte, r *reader) []byte {
	const inactive, explicit, expressions = 1, 2, 4
	flags := r.index(8, "kind of element segment")
	out = appendU32(out, flags)
	if flags&(inactive|explicit) == explicit {
		out = appendU32(out, r.u32()) // the table
	}
	if flags&inactive == 0 {
		out = m.appendConstant(out, r) // the offset
	}
	if flags&(inactive|explicit) != 0 {
		kind := r.byte()
		if kind != kindFunction && kind != typeFuncref && kind != typeExternref {
			r.unsupported("typed function references")
		}
		out = append(out, kind)
	}
	count := r.count(maxElements, "table elements")
	m.elements = r.atMost(m.elements+uint64(count), maxElements, "table elements")
	out = appendU32(out, count)
	for range count {
		if flags&expressions != 0 {
			out = m.appendConstant(out, r)
		} else {
			out = appendU32(out, m.function(r))
		}
	}
	return out
}

func (m *module) rewriteData(r *reader) []byte {
	var segments []dataSegment
	for range r.count(maxDataSegments, "data segments") {
		segments = append(segments, readDataSegment(r))
	}
	if !m.countsData { // or else code can name segments by their numbers
		segments = joinData(segments)
	}
	out := appendU32(nil, uint32(len(segments)))
	for _, segment := range segments {
		out = appendSized(append(out, segment.header...), segment.content)
	}
	return out
}

type dataSegment struct {
	header  []byte
	offset  int64 // negative if it has none
	content []byte
}

func readDataSegment(r *reader) dataSegment {
	const passive, explicit = 1, 2
	segment, mark := dataSegment{offset: -1}, r.rest
	flags := r.index(3, "kind of data segment")
	if flags == explicit {
		r.index(1, "memory")
	}
	if flags != passive {
		if r.byte() != opI32Const {
			r.unsupported("a data offset that is not a constant")
		}
		segment.offset = r.i32()
		if r.byte() != opEnd {
			r.unsupported("extended constant expressions")
		}
	}
	segment.header = r.since(mark)
	segment.content = r.sized()
	return segment
}

// joinData joins segments that lie close together. Go's linker splits data at
// every run of zeros, into tens of thousands of segments, and reading those
// would take half of a warm start.
func joinData(segments []dataSegment) []dataSegment {
	const maxGap = 256
	var joined []dataSegment
	byOffset := func(a, b dataSegment) int { return cmp.Compare(a.offset, b.offset) }
	end := int64(0)
	for _, next := range slices.SortedFunc(slices.Values(segments), byOffset) {
		switch gap := next.offset - end; {
		case gap < 0: // it is passive, or it overlaps and their order matters
			return segments
		case gap > maxGap || len(joined) == 0:
			joined = append(joined, next)
		default:
			last := &joined[len(joined)-1]
			last.content = append(append(last.content, make([]byte, gap)...), next.content...)
		}
		end = next.offset + int64(len(next.content))
	}
	return joined
}
