package guesttest

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// A Module is a WebAssembly module with one exported memory, one table that
// holds each of its functions, and one mutable i32 global.
type Module struct {
	Imports []Func // with a Name such as "env.system", and no Code
	Funcs   []Func // each is exported by its Name
	Start   string // the function that runs on instantiation, if any
	Pages   int    // the memory's initial size
	Data    string // what the memory begins with
}

// A Func is a function. Its values are all i32, and it has a type of its own,
// with the same index as the function.
type Func struct {
	Name                    string
	Params, Results, Locals int
	// Code is in WebAssembly's flat text form, with the instructions in opcodes.
	// $name is a function, and 0x.. a raw byte. Blocks have no result, and loads
	// and stores no offset. A comment begins with ";;".
	Code string
}

// opcodes has each instruction's encoding, up to any operand that Code must give.
const opcodes = `
	unreachable=00 block=0240 loop=0340 if=0440 else=05 end=0b br=0c br_if=0d return=0f
	call=10 call_indirect=11 drop=1a local.get=20 local.set=21 local.tee=22 global.get=23 global.set=24
	i32.load=280000 i64.load=290000 i32.load8_u=2d0000 i32.store=360000 i64.store=370000 i32.store8=3a0000
	memory.size=3f00 memory.grow=4000 memory.copy=fc0a0000 memory.fill=fc0b00
	i32.const=41 i64.const=42 i32.eqz=45 i32.eq=46 i32.lt_u=49 i64.eq=51
	i32.add=6a i32.sub=6b i32.mul=6c i32.and=71
	ref.null=d070 table.copy=fc0e0000 table.grow=fc0f00 table.size=fc1000 table.fill=fc1100`

const i32 = 0x7f

// Wasm assembles the module. It panics on a word that it does not know.
func (m Module) Wasm() []byte {
	var types, imports, functions, exports, elements, bodies [][]byte
	for i, f := range slices.Concat(m.Imports, m.Funcs) {
		types = append(types, slices.Concat([]byte{0x60}, i32s(f.Params), i32s(f.Results)))
		if i < len(m.Imports) {
			from, name, _ := strings.Cut(f.Name, ".")
			imports = append(imports, slices.Concat(sized(from), sized(name), []byte{0}, number(i)))
			continue
		}
		functions = append(functions, number(i))
		elements = append(elements, number(i))
		exports = append(exports, slices.Concat(sized(f.Name), []byte{0}, number(i)))
		locals := list(append(number(f.Locals), i32))
		bodies = append(bodies, sized(slices.Concat(locals, m.assemble(f.Code+"\nend"))))
	}
	exports = append(exports, append(sized("memory"), 2, 0))
	zero := m.assemble("i32.const 0 end")
	var start []byte
	if m.Start != "" {
		start = section(8, m.assemble("$"+m.Start))
	}
	return slices.Concat(
		[]byte("\x00asm\x01\x00\x00\x00"),
		section(1, list(types...)),
		section(2, list(imports...)),
		section(3, list(functions...)),
		section(4, list(append([]byte{0x70, 0}, number(len(elements))...))),
		section(5, list(append([]byte{0}, number(max(m.Pages, 1))...))),
		section(6, list(append([]byte{i32, 1}, zero...))),
		section(7, list(exports...)),
		start,
		section(9, list(slices.Concat([]byte{0}, zero, list(elements...)))),
		section(10, list(bodies...)),
		section(11, list(slices.Concat([]byte{0}, zero, sized(m.Data)))),
	)
}

func (m Module) assemble(text string) []byte {
	var code []byte
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, ";;")
		for word := range strings.FieldsSeq(line) {
			code = append(code, m.encode(word)...)
		}
	}
	return code
}

func (m Module) encode(word string) []byte {
	if n, err := strconv.ParseInt(word, 10, 64); err == nil {
		return signed(n)
	}
	if digits, ok := strings.CutPrefix(word, "0x"); ok {
		return unhex(digits)
	}
	for entry := range strings.FieldsSeq(opcodes) {
		if name, digits, _ := strings.Cut(entry, "="); name == word {
			return unhex(digits)
		}
	}
	for i, f := range slices.Concat(m.Imports, m.Funcs) {
		if _, name, _ := strings.Cut(f.Name, "."); word == "$"+name || word == "$"+f.Name {
			return number(i)
		}
	}
	panic("guesttest: unknown word " + word)
}

func unhex(digits string) []byte {
	code, err := hex.DecodeString(digits)
	if err != nil {
		panic(err)
	}
	return code
}

// signed also suits an index: a number that is not negative reads the same
// either way.
func signed(n int64) (code []byte) {
	for ; n < -0x40 || n >= 0x40; n >>= 7 {
		code = append(code, byte(n)|0x80)
	}
	return append(code, byte(n)&0x7f)
}

func number(n int) []byte { return binary.AppendUvarint(nil, uint64(n)) }

func sized[T string | []byte](content T) []byte { return append(number(len(content)), content...) }

func list(items ...[]byte) []byte { return append(number(len(items)), slices.Concat(items...)...) }

func i32s(n int) []byte { return sized(slices.Repeat([]byte{i32}, n)) }

func section(id byte, content []byte) []byte { return append([]byte{id}, sized(content)...) }
