// Package meter rewrites a WebAssembly module so that it cannot run for long
// without calling the host.
//
// Each function entry and each loop pays for its instructions out of a counter,
// and each bulk operation for its size. When the counter runs out, or calls nest
// too deeply, the module calls [Tick]. The counters are new globals and Tick is
// a new import. Every index in the module is checked, so none can name them.
//
// The package is also the first reader of a stranger's bytes. It refuses any
// feature beyond WebAssembly 2.0, and any count that would make the compiler
// allocate or work without bound. Type checking is left to the compiler.
package meter

import (
	"bytes"
	"errors"
	"slices"
)

// The functions that a metered module imports from the module named Host.
const (
	Host = "belay"
	// Tick, (i32) -> i32, is given how many more calls may nest, and returns how
	// many instructions to run before the next tick, from 0 to 1<<30. It must
	// not return if its argument is negative.
	Tick = "tick"
	// TableFull, () -> (), is called when a table cannot grow.
	TableFull = "table_full"
)

// WASI is the only module from which the input may import.
const WASI = "wasi_snapshot_preview1"

// Limits are built into the metered module.
type Limits struct {
	MemoryPages  uint32 // at the start; the host bounds growth
	TableEntries uint32 // in each table
	CallDepth    int32
}

// Metered is a rewritten module, without its custom sections.
type Metered struct {
	Wasm []byte
	// Outline is Wasm with a trap for the body of every function. It has all
	// that a runtime needs besides the compiled code, and is quicker to read.
	Outline []byte
}

const (
	sectionCustom = iota
	sectionType
	sectionImport
	sectionFunction
	sectionTable
	sectionMemory
	sectionGlobal
	sectionExport
	sectionStart
	sectionElement
	sectionCode
	sectionData
	sectionDataCount
	sectionTag
)

const header = "\x00asm\x01\x00\x00\x00"

// sectionOrder has the ids of the sections above, in the order of a file.
const sectionOrder = "\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0c\x0a\x0b"

// Rewrite meters wasm, or says why it is refused.
func Rewrite(wasm []byte, limits Limits) (Metered, error) {
	sections, err := split(wasm)
	if err != nil {
		return Metered{}, err
	}
	m := &module{limits: limits}
	for _, id := range []byte(sectionOrder) {
		if sections[id] == nil {
			continue
		}
		r := &reader{rest: sections[id]}
		sections[id] = m.rewriteSection(id, r)
		if r.finish(); r.err != nil {
			return Metered{}, r.err
		}
	}
	metered := Metered{Wasm: join(sections)}
	sections[sectionCode] = m.outlineCode()
	metered.Outline = join(sections)
	return metered, nil
}

// split returns the content of each section, by id.
func split(wasm []byte) ([][]byte, error) {
	rest, ok := bytes.CutPrefix(wasm, []byte(header))
	if !ok {
		return nil, notModule(wasm)
	}
	sections := make([][]byte, sectionTag)
	for _, id := range []byte{sectionType, sectionImport, sectionGlobal, sectionCode} {
		sections[id] = []byte{0} // an empty list, since the meter adds to these
	}
	r, allowed := &reader{rest: rest}, []byte(sectionOrder)
	for r.more() {
		id, content := r.byte(), r.sized()
		switch place := slices.Index(allowed, id); {
		case id == sectionCustom:
		case id == sectionTag:
			r.unsupported("exception handling")
		case place < 0:
			r.malformed("section %d is unknown or out of order", id)
		default:
			sections[id], allowed = content, allowed[place+1:]
		}
	}
	return sections, r.err
}

func notModule(wasm []byte) error {
	if bytes.HasPrefix(wasm, []byte(header[:4]+"\x0d")) {
		return errors.New("it is a WebAssembly component; build a core module, for WASI preview 1")
	}
	return errors.New("it is not a WebAssembly module")
}

func join(sections [][]byte) []byte {
	wasm := []byte(header)
	for _, id := range []byte(sectionOrder) {
		if sections[id] != nil {
			wasm = appendSized(append(wasm, id), sections[id])
		}
	}
	return wasm
}
