package meter

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"

	"github.com/belay/belay/internal/guesttest"
)

// FuzzModule checks that nothing that the meter accepts can crash the compiler,
// or hang when it starts.
func FuzzModule(f *testing.F) {
	f.Add(withCode("loop br 0 end"))
	f.Add(guesttest.Guest{}.Wasm())
	f.Add(guesttest.Module{Start: "f", Funcs: []guesttest.Func{{Name: "f", Code: "loop br 0 end"}}}.Wasm())
	f.Add(withSection(sectionElement, "\x02\x05\x70\x01\xd0\x70\x0b\x06\x00\x41\x00\x0b\x70\x00"))
	f.Fuzz(func(t *testing.T, wasm []byte) {
		metered, err := Rewrite(wasm, limits)
		if err != nil {
			return
		}
		m := newMachine(t, 1000, 10)
		compiled, err := m.CompileModule(t.Context(), metered.Wasm)
		if err != nil {
			return
		}
		if _, err := m.CompileModule(t.Context(), metered.Outline); err != nil {
			t.Errorf("the module compiles, but not its outline: %v", err)
		}
		_, _ = m.InstantiateModule(t.Context(), compiled, wazero.NewModuleConfig())
	})
}

// FuzzBody tries arbitrary bytes as a function.
func FuzzBody(f *testing.F) {
	f.Add([]byte("\x03\x40\x0c\x00\x0b"))
	f.Add([]byte("\x20\x00\x10\x01\x36\x00\x00"))
	f.Add([]byte("\x41\x01\x41\x02\x41\x03\xfc\x0b\x00\x0f"))
	f.Add([]byte("\x41\x00\x41\x00\xfd\x00\x00\x00\xfd\x15\x03\x36\x00\x00"))
	f.Add([]byte("\x20\x00\x03\x00\x04\x40\x41\x00\x0e\x01\x00\x02\x0b\x0b"))
	f.Fuzz(func(t *testing.T, body []byte) {
		compare(t, withCode(fmt.Sprintf("0x%x", body)))
	})
}

// FuzzProgram tries random programs that are valid, which arbitrary bytes seldom are.
func FuzzProgram(f *testing.F) {
	for seed := range uint64(200) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		if code := randomCode(rand.New(rand.NewPCG(seed, 0)), 0); !compare(t, withCode(code)) {
			t.Errorf("refused: %s", code)
		}
	})
}

// compare requires that metered code ends and, unless the meter ended it, does
// just what the original does. It reports whether wasm was accepted.
func compare(t *testing.T, wasm []byte) bool {
	metered, err := Rewrite(wasm, limits)
	if err != nil {
		return false
	}
	m := newMachine(t, 20, 500)
	got, err := m.Instantiate(t.Context(), metered.Wasm)
	want, plainErr := m.Instantiate(t.Context(), wasm)
	if (err == nil) != (plainErr == nil) {
		t.Fatalf("metered: %v; unmetered: %v", err, plainErr)
	}
	if err != nil {
		return false
	}
	err = callMain(t, got, 3)
	if errors.Is(err, errTicks) || errors.Is(err, errDepth) || errors.Is(err, errTable) {
		return true
	}
	plainErr = callMain(t, want, 3)
	if headline(err) != headline(plainErr) || !bytes.Equal(memoryOf(got), memoryOf(want)) {
		t.Errorf("outcomes or memories differ; metered: %v; unmetered: %v", err, plainErr)
	}
	return true
}

func headline(err error) string {
	line, _, _ := strings.Cut(fmt.Sprint(err), "\n")
	return line
}

func randomCode(r *rand.Rand, depth int) string {
	// Each value differs from the last, so that most loops end.
	const value = " global.get 0 i32.const 5 i32.mul i32.const 3 i32.add i32.const 255 i32.and global.set 0 global.get 0 "
	const condition = value + "i32.const 90 i32.lt_u "
	var code strings.Builder
	for range 1 + r.IntN(6) {
		statements := []string{
			value + value + "i32.store",
			value + fmt.Sprintf("local.set %d", r.IntN(3)),
			value + fmt.Sprintf("local.get %d i32.store8", r.IntN(3)),
			value + value + value + "memory.fill",
			value + value + value + "memory.copy",
			value + "call $pair i32.store",
			condition + "i32.const 1 call_indirect $pair 0 i32.store",
			condition + fmt.Sprintf("br_if %d", r.IntN(depth+1)),
			condition + "if return end",
			"local.get 0 if local.get 0 i32.const 1 i32.sub call $main end",
			value + "ref.null i32.const 1 table.grow i32.store",
		}
		switch opener := r.IntN(9); {
		case depth < 4 && opener < 3:
			statements = []string{[]string{"block", "loop", condition + "if"}[opener] + randomCode(r, depth+1) + " end"}
		case depth < 4 && opener == 3:
			statements = []string{randomDispatcher(r, depth, condition)}
		}
		code.WriteString(" " + statements[r.IntN(len(statements))])
	}
	return code.String()
}

// randomDispatcher returns code as Go's compiler writes it, but with any table, and
// with jumps that sometimes set another local or a value beyond the table.
func randomDispatcher(r *rand.Rand, depth int, condition string) string {
	blocks := 1 + r.IntN(4)
	code := "loop " + strings.Repeat("block ", blocks) + fmt.Sprintf("local.get 1 0x0e %d", blocks)
	for i := range blocks + 1 {
		code += fmt.Sprint(" ", []int{min(i, blocks-1), r.IntN(blocks + 2)}[r.IntN(4)/3])
	}
	for open := blocks - 1; open >= 0; open-- {
		jump := fmt.Sprintf("i32.const %d local.set %d br %d", r.IntN(blocks+2)-1, 1+r.IntN(6)/5, open+1)
		code += " end" + randomCode(r, depth+1+open) + condition + "if " + jump + " end"
	}
	return code + " end"
}
