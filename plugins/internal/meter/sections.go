package meter

import (
	"fmt"
	"math"
	"slices"
)

// Bounds on declared counts. wazero allocates for a count before it reads the
// items, so five bytes could otherwise ask for gigabytes.
const (
	maxTypes        = 2_000
	maxValues       = 100 // parameters, or results, of one type
	maxImports      = 200
	maxFunctions    = 100_000
	maxTables       = 8
	maxGlobals      = 2_000
	maxExports      = 10_000
	maxElements     = 500_000 // in all segments together
	maxDataSegments = 100_000 // which is where Go's linker stops
)

const (
	kindFunction = 0
	kindGlobal   = 3
)

// addedImports is how far the module's own functions move.
const addedImports = 2

// A module is what later sections need to know of earlier ones. Its counts and
// indexes are the input's.
type module struct {
	limits Limits

	types      []signature
	widest     int // the most parameters or results of a type
	imports    int
	functions  []signature // those that are not imported
	globals    int
	variables  int // the mutable globals
	elements   uint64
	countsData bool
	work       uint64 // the compiler's; see weigh
}

type signature struct {
	params uint32
	// block is the type of a block that has these results and no parameters.
	block []byte
}

func (m *module) rewriteSection(id byte, r *reader) []byte {
	content := r.rest
	switch id {
	case sectionType:
		return m.rewriteTypes(r)
	case sectionImport:
		return m.rewriteImports(r)
	case sectionFunction:
		m.readFunctions(r)
	case sectionTable:
		return m.rewriteTables(r)
	case sectionMemory:
		m.readMemories(r)
	case sectionGlobal:
		return m.rewriteGlobals(r)
	case sectionExport:
		return m.rewriteExports(r)
	case sectionStart:
		return appendU32(nil, m.function(r))
	case sectionElement:
		return m.rewriteElements(r)
	case sectionDataCount:
		m.countsData = true
		r.atMost(uint64(r.u32()), maxDataSegments, "data segments")
	case sectionCode:
		return m.rewriteCode(r)
	case sectionData:
		return m.rewriteData(r)
	}
	return content
}

// function reads the index of a function, and returns its new index.
func (m *module) function(r *reader) uint32 {
	index := r.index(m.imports+len(m.functions), "function")
	if int(index) < m.imports {
		return index
	}
	return index + addedImports
}

func (m *module) signature(r *reader) signature {
	if index := r.index(len(m.types), "type"); r.err == nil {
		return m.types[index]
	}
	return signature{}
}

// rewriteTypes adds the types of Tick and TableFull, and then those of blocks
// with several results.
func (m *module) rewriteTypes(r *reader) []byte {
	count := r.count(maxTypes, "types")
	own, total := r.rest, count+addedImports
	added := []byte{typeFunction, 1, typeI32, 1, typeI32, typeFunction, 0, 0}
	for range count {
		if r.byte() != typeFunction {
			r.unsupported("garbage-collected types")
		}
		params, results := valueTypes(r), valueTypes(r)
		block := results
		if len(results) == 0 {
			block = []byte{typeEmpty}
		} else if len(results) > 1 {
			block = appendSigned(nil, int64(total))
			added = appendSized(append(added, typeFunction, 0), results)
			total++
		}
		m.types = append(m.types, signature{uint32(len(params)), block})
		m.widest = max(m.widest, len(params), len(results))
	}
	return slices.Concat(appendU32(nil, total), own, added)
}

func valueTypes(r *reader) []byte {
	count := r.count(maxValues, "parameters or results in a type")
	mark := r.rest
	for range count {
		r.valueType()
	}
	return r.since(mark)
}

func (m *module) rewriteImports(r *reader) []byte {
	count := r.count(maxImports, "imports")
	out := append(appendU32(nil, count+addedImports), r.rest...)
	for range count {
		from, name := string(r.sized()), string(r.sized())
		if kind := r.byte(); from != WASI || kind != kindFunction {
			r.fail("it imports %.80q, which is not a function of WASI preview 1", from+"."+name)
		}
		m.signature(r)
	}
	m.imports = int(count)
	for i, name := range []string{Tick, TableFull} {
		out = appendSized(appendSized(out, []byte(Host)), []byte(name))
		out = appendU32(append(out, kindFunction), uint32(len(m.types)+i))
	}
	return out
}

func (m *module) readFunctions(r *reader) {
	for range r.count(maxFunctions, "functions") {
		m.functions = append(m.functions, m.signature(r))
	}
}

// sizes reads the initial and the greatest size of a table or a memory.
func sizes(r *reader) (initial, greatest uint32) {
	switch r.byte() {
	case 0:
		return r.u32(), math.MaxUint32
	case 1:
		return r.u32(), r.u32()
	case 2, 3:
		r.unsupported("threads (shared memory)")
	default:
		r.unsupported("64-bit addresses")
	}
	return 0, 0
}

// rewriteTables gives each table a greatest size.
func (m *module) rewriteTables(r *reader) []byte {
	count := r.count(maxTables, "tables")
	out := appendU32(nil, count)
	for range count {
		mark := r.rest
		r.valueType()
		out = append(append(out, r.since(mark)...), 1)
		initial, greatest := sizes(r)
		r.atMost(uint64(initial), uint64(m.limits.TableEntries), "entries in a table")
		out = appendU32(appendU32(out, initial), min(greatest, m.limits.TableEntries))
	}
	return out
}

func (m *module) readMemories(r *reader) {
	for range r.count(1, "memories") {
		initial, _ := sizes(r)
		r.atMost(uint64(initial), uint64(m.limits.MemoryPages), "pages of memory (64 KiB each)")
	}
}

// rewriteGlobals adds the two counters. Fuel starts empty, so that the host sets
// how long the module runs from the first instruction on.
func (m *module) rewriteGlobals(r *reader) []byte {
	count := r.count(maxGlobals, "globals")
	out := appendU32(nil, count+2)
	for range count {
		mark := r.rest
		r.valueType()
		if r.byte() != 0 {
			m.variables++
		}
		out = m.appendConstant(append(out, r.since(mark)...), r)
	}
	m.globals = int(count)
	for _, initial := range []int32{0, m.limits.CallDepth} {
		out = append(appendSigned(append(out, typeI32, 1, opI32Const), int64(initial)), opEnd)
	}
	return out
}

// appendConstant copies a constant expression. It cannot read a global: only
// an imported one would be allowed, and there are none.
func (m *module) appendConstant(out []byte, r *reader) []byte {
	mark := r.rest
	switch op := r.byte(); {
	case op == opRefFunc:
		out = appendU32(append(out, op), m.function(r))
		mark = r.rest
	case op == opRefNull:
		r.valueType()
	case op >= opI32Const && op <= opF64Const:
		skipNumber(r, op)
	case op == opVector && r.byte() == vectorConst:
		r.bytes(16)
	default:
		r.unsupported(fmt.Sprintf("opcode %#x in a constant expression", op))
	}
	if r.byte() != opEnd {
		r.unsupported("extended constant expressions")
	}
	return append(out, r.since(mark)...)
}

func (m *module) rewriteExports(r *reader) []byte {
	count := r.count(maxExports, "exports")
	out := appendU32(nil, count)
	for range count {
		name, kind := r.sized(), r.byte()
		out = append(appendSized(out, name), kind)
		switch kind {
		case kindFunction:
			out = appendU32(out, m.function(r))
		case kindGlobal:
			out = appendU32(out, r.index(m.globals, "global"))
		default:
			out = appendU32(out, r.u32())
		}
	}
	return out
}
