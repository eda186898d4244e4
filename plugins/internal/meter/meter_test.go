package meter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/belay/belay/internal/guesttest"
)

var limits = Limits{MemoryPages: 16, TableEntries: 100, CallDepth: 200}

var (
	errTicks = errors.New("out of ticks")
	errDepth = errors.New("too deep")
	errTable = errors.New("table full")
)

// A machine runs modules. It gives fuel at each tick, and allows so many ticks.
type machine struct {
	wazero.Runtime
	fuel, ticks int
}

func newMachine(t testing.TB, fuel, ticks int) *machine {
	t.Helper()
	config := wazero.NewRuntimeConfig().WithMemoryLimitPages(limits.MemoryPages)
	m := &machine{wazero.NewRuntimeWithConfig(t.Context(), config), fuel, ticks}
	t.Cleanup(func() { _ = m.Close(context.Background()) })
	_, err := m.NewHostModuleBuilder(Host).
		NewFunctionBuilder().WithFunc(m.tick).Export(Tick).
		NewFunctionBuilder().WithFunc(func() { panic(errTable) }).Export(TableFull).
		Instantiate(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func (m *machine) tick(room int32) int32 {
	if room < 0 {
		panic(errDepth)
	}
	if m.ticks--; m.ticks < 0 {
		panic(errTicks)
	}
	return int32(m.fuel)
}

func (m *machine) start(t testing.TB, wasm []byte) api.Module {
	t.Helper()
	instance, err := m.Instantiate(t.Context(), wasm)
	if err != nil {
		t.Fatal(err)
	}
	return instance
}

// withCode returns a module whose function "main" has one parameter.
func withCode(code string) []byte {
	return guesttest.Module{Data: "some data", Funcs: []guesttest.Func{
		{Name: "main", Params: 1, Locals: 2, Code: code},
		{Name: "pair", Params: 1, Results: 2, Code: "call $leaf local.get 0 i32.const 7 local.get 0 br_if 0 return"},
		{Name: "leaf"},
	}}.Wasm()
}

func rewrite(t testing.TB, wasm []byte) []byte {
	t.Helper()
	metered, err := Rewrite(wasm, limits)
	if err != nil {
		t.Fatal(err)
	}
	return metered.Wasm
}

func callMain(t testing.TB, instance api.Module, arg uint64) error {
	_, err := instance.ExportedFunction("main").Call(t.Context(), arg)
	return err
}

func TestWorkIsCharged(t *testing.T) {
	const goto0 = "loop block block local.get 1 0x0e 2 0 1 1 "
	times100 := func(code string) string {
		return "loop " + code + " local.get 1 i32.const 1 i32.add local.tee 1 i32.const 100 i32.lt_u br_if 0 end"
	}
	for name, test := range map[string]struct {
		code string
		want error
	}{
		"a little work":       {times100(""), nil},
		"an endless loop":     {"loop br 0 end", errTicks},
		"a table branch":      {"loop local.get 0 0x0e 0 0 end", errTicks},
		"a long loop body":    {times100(strings.Repeat("i32.const 0 drop ", 1000)), errTicks},
		"a loop in a block":   {"block i32.const 1 if loop br 0 end end end", errTicks},
		"a goto in a circle":  {goto0 + "end i32.const 1 local.set 1 br 1 end i32.const 0 local.set 1 br 0 end", errTicks},
		"small fills":         {times100("i32.const 0 i32.const 0 i32.const 8 memory.fill"), nil},
		"large fills":         {times100("i32.const 0 i32.const 0 i32.const 65536 memory.fill"), errTicks},
		"large copies":        {times100("i32.const 0 i32.const 0 i32.const 65536 memory.copy"), errTicks},
		"recursion":           {"local.get 0 call $main", errDepth},
		"indirect recursion":  {"local.get 0 i32.const 0 call_indirect $main 0", errDepth},
		"growth to the limit": {"ref.null i32.const 97 table.grow drop", nil},
		"growth past it":      {"ref.null i32.const 98 table.grow drop", errTable},
		"growth by -1":        {"ref.null i32.const -1 table.grow drop", errTable},
	} {
		instance := newMachine(t, 1000, 50).start(t, rewrite(t, withCode(test.code)))
		if err := callMain(t, instance, 0); !errors.Is(err, test.want) {
			t.Errorf("%s: %v; want %v", name, err, test.want)
		}
	}
}

func TestDepthIsExactAndGivenBack(t *testing.T) {
	const recurse = "local.get 0 if local.get 0 i32.const 1 i32.sub call $main end "
	for _, exit := range []string{"", "return", "br 0", "block i32.const 1 br_if 1 end", "i32.const 0 0x0e 0 0"} {
		instance := newMachine(t, 1000, 1000).start(t, rewrite(t, withCode(recurse+exit)))
		for range 3 {
			if err := callMain(t, instance, 199); err != nil {
				t.Fatalf("leaving by %q: %v", exit, err)
			}
		}
		if err := callMain(t, instance, 200); !errors.Is(err, errDepth) {
			t.Errorf("leaving by %q, one call too deep: %v", exit, err)
		}
	}
}

// withSection returns a module of one section.
func withSection(id byte, content string) []byte {
	return appendSized(append([]byte(header), id), []byte(content))
}

func TestRefusals(t *testing.T) {
	const billions = "\xff\xff\xff\xff\x0f"
	for want, modules := range map[string][][]byte{
		"not a WebAssembly module": {nil, []byte("#!/bin/sh\n")},
		"component":                {[]byte("\x00asm\x0d\x00\x01\x00")},
		"cut short":                {withCode("")[:40], withCode("block")},
		"left over":                {withCode("end loop br 0")},
		"out of order":             {append(withCode(""), sectionType, 1, 0)},
		"no global 1":              {withCode("global.get 1"), withCode("global.set 1")},
		"no global 0":              {withSection(sectionExport, "\x01\x01g\x03\x00")},
		"no local 3":               {withCode("local.get 3")},
		"no label 1":               {withCode("br 1")},
		"no type 3":                {withCode("call_indirect 3 0"), withCode("0x02 3 end")},
		"no function 0":            {withSection(sectionStart, "\x00"), withSection(sectionGlobal, "\x01\x70\x00\xd2\x00\x0b")},
		"no function 4294967295":   {withCode("call 4294967295")},
		`imports "belay.tick"`:     {guesttest.Module{Imports: []guesttest.Func{{Name: "belay.tick"}}}.Wasm()},
		"exception handling":       {withCode("0x1f"), withSection(sectionTag, "\x00")},
		"tail calls":               {withCode("0x12 0")},
		"threads":                  {withCode("0xfe03"), withSection(sectionMemory, "\x01\x03\x01\x01")},
		"garbage":                  {withCode("0xfb00"), withSection(sectionType, "\x01\x5f\x00")},
		"relaxed SIMD":             {withCode("0xfd8002"), withCode("0xfd8c00")},
		"ref.func":                 {withCode("0xd2 0")},
		"multiple memories":        {withCode("0x3f01"), withCode("0x28400000")},
		"64-bit":                   {withSection(sectionMemory, "\x01\x04\x01")},
		"101 entries in a table":   {withSection(sectionTable, "\x01\x70\x00\x65")},
		"17 pages":                 {guesttest.Module{Pages: 17}.Wasm()},
		"bytes in a function":      {withCode("0x" + strings.Repeat("01", maxFunctionBytes))},
		"work for the compiler":    {withCode(strings.Repeat("loop end ", 20_000))},
		"4294967295 ": {
			withSection(sectionType, billions), withSection(sectionType, "\x01\x60"+billions),
			withSection(sectionImport, billions), withSection(sectionFunction, billions),
			withSection(sectionTable, billions), withSection(sectionMemory, billions),
			withSection(sectionGlobal, billions), withSection(sectionExport, billions),
			withSection(sectionElement, billions), withSection(sectionElement, "\x01\x01\x00"+billions),
			withSection(sectionCode, billions), withSection(sectionData, billions), withSection(sectionDataCount, billions),
		},
	} {
		for i, wasm := range modules {
			if _, err := Rewrite(wasm, limits); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q, module %d: %v", want, i, err)
			}
		}
	}
}

// Operands are zeros, and so are the bytes after them, which are "unreachable".
func TestEveryOpcodeIsReadAsWazeroReadsIt(t *testing.T) {
	var opcodes []string
	for op := range 256 {
		second := appendU32(nil, uint32(op))
		opcodes = append(opcodes, fmt.Sprintf("0x%02x", op), fmt.Sprintf("0xfc%x", second), fmt.Sprintf("0xfd%x", second))
	}
	m, accepted := newMachine(t, 0, 0), 0
	for _, opcode := range opcodes {
		wasm := withCode("unreachable " + opcode + " 0x" + strings.Repeat("00", 20) + " loop br 0 end")
		_, plainErr := m.CompileModule(t.Context(), wasm)
		metered, err := Rewrite(wasm, limits)
		if err == nil {
			_, err = m.CompileModule(t.Context(), metered.Wasm)
		}
		if err == nil {
			accepted++
		}
		if (err == nil) != (plainErr == nil) && opcode != "0xd2" {
			t.Errorf("%s: metered: %v; unmetered: %v", opcode, err, plainErr)
		}
	}
	if accepted < 400 {
		t.Errorf("only %d opcodes were accepted", accepted)
	}
}

func TestJoinedDataFillsMemoryAlike(t *testing.T) {
	for want, offsets := range map[int][]int64{1: {40, 0, 4, 300}, 2: {0, 5000, 10}, 3: {10, 0, 12}} {
		data := appendU32(nil, uint32(len(offsets)))
		for i, offset := range offsets {
			data = append(appendSigned(append(data, 0, opI32Const), offset), opEnd)
			data = appendSized(data, bytes.Repeat([]byte{byte(i + 1)}, 4))
		}
		wasm := slices.Concat(withSection(sectionMemory, "\x01\x00\x01"), withSection(sectionData, string(data))[len(header):])
		metered, m := rewrite(t, wasm), newMachine(t, 0, 0)
		if !bytes.Equal(memoryOf(m.start(t, wasm)), memoryOf(m.start(t, metered))) {
			t.Errorf("offsets %v: memories differ", offsets)
		}
		if sections, _ := split(metered); int(sections[sectionData][0]) != want {
			t.Errorf("offsets %v: %d segments; want %d", offsets, sections[sectionData][0], want)
		}
	}
}

func memoryOf(instance api.Module) []byte {
	content, _ := instance.Memory().Read(0, instance.Memory().Size())
	return content
}
