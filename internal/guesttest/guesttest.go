// Package guesttest makes tiny plugin modules for tests: ones that give canned
// replies, and one that misbehaves for each limit of the sandbox. They are
// assembled in microseconds, with no tool but Go.
package guesttest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/belay/belay/sdk/abi"
)

// Safe is the reply of a safe verdict.
const Safe = `{"abi":1,"result":{"verdict":"safe"}}`

// Result returns the reply that carries result.
func Result(result abi.Result) string { return line(abi.Reply{Result: &result}) }

// Requests returns the reply that asks for requests.
func Requests(requests ...abi.Request) string { return line(abi.Reply{Requests: requests}) }

func line(reply abi.Reply) string {
	reply.ABI = abi.Version
	return string(reply.AppendJSON(nil))
}

// A Guest is an authority with canned replies. The zero value is offline, and
// calls every URL safe.
type Guest struct {
	// Info answers describe. Its required fields have defaults.
	Info abi.Info
	// Reply answers a message without responses, and Then one with them. Both
	// default to [Safe].
	Reply, Then string

	// Code runs before Reply or Then is written, and Startup before the first
	// message. They are written as in [Func], and have two locals. Memory from
	// address 32 to 1023 is theirs. They can call $fd_write, $poll_oneoff,
	// $random_get, $proc_exit, Imports, Funcs, and $write(fd, address, length).
	Code, Startup string
	Imports       []Func
	Funcs         []Func

	// Command gives it _start in place of belay_handle.
	Command bool
	// Pages is the memory's initial size, if more than it needs.
	Pages int
}

// File writes the module to a temporary file, and returns its path.
func (g Guest) File(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "guest.wasm")
	if err := os.WriteFile(path, g.Wasm(), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Wasm returns the module.
func (g Guest) Wasm() []byte {
	const wasi, inputBytes = "wasi_snapshot_preview1.", 128 << 10
	data := string(make([]byte, 1024))
	say := func(reply string) string {
		data += reply + "\n"
		return fmt.Sprintf("i32.const 1 i32.const %d i32.const %d call $write", len(data)-len(reply)-1, len(reply)+1)
	}
	info := g.Info
	info.Name = cmp.Or(info.Name, "guest")
	info.Version = cmp.Or(info.Version, "1.0.0")
	info.Methodology = cmp.Or(info.Methodology, "Canned replies, for tests.")
	describe, reply, then := say(line(abi.Reply{Info: &info})), say(cmp.Or(g.Reply, Safe)), say(cmp.Or(g.Then, Safe))

	entry := "belay_handle"
	if g.Command {
		entry = "_start"
	}
	return Module{
		Imports: append([]Func{
			{Name: wasi + "fd_read", Params: 4, Results: 1},
			{Name: wasi + "fd_write", Params: 4, Results: 1},
			{Name: wasi + "poll_oneoff", Params: 4, Results: 1},
			{Name: wasi + "random_get", Params: 2, Results: 1},
			{Name: wasi + "proc_exit", Params: 1},
		}, g.Imports...),
		Funcs: append([]Func{
			{Name: entry, Code: fmt.Sprintf(handle, len(data), inputBytes, word("describe"), describe, word(`ponses":`), then, reply)},
			{Name: "code", Locals: 2, Code: g.Code},
			{Name: "startup", Locals: 2, Code: g.Startup},
			{Name: "write", Params: 3, Code: write},
			{Name: "find", Params: 2, Results: 1, Code: find},
		}, g.Funcs...),
		Start: "startup",
		Pages: max(g.Pages, (len(data)+inputBytes)>>16+2),
		Data:  data,
	}.Wasm()
}

// word returns eight bytes of text as an i64.
func word(text string) uint64 { return binary.LittleEndian.Uint64([]byte(text)) }

// Addresses 0 and 4 hold a buffer's address and length, 8 gets the count of bytes
// moved, and 16 holds the eight bytes that $find looks for.
const (
	handle = `
		i32.const 0 i32.const %[1]d i32.store
		i32.const 4 i32.const %[2]d i32.store
		i32.const 0 i32.const 0 i32.const 1 i32.const 8 call $fd_read drop

		;; The operation begins at byte 15 of the host's messages.
		i32.const %[1]d i32.const 15 i32.add i64.load i64.const %[3]d i64.eq
		if %[4]s return end

		i32.const 16 i64.const %[5]d i64.store
		i32.const %[1]d i32.const 8 i32.load call $find
		call $code
		if %[6]s else %[7]s end`

	write = `
		i32.const 0 local.get 1 i32.store
		i32.const 4 local.get 2 i32.store
		local.get 0 i32.const 0 i32.const 1 i32.const 8 call $fd_write drop`

	find = `
		loop
			local.get 0 local.get 1 i32.add i32.const 8 i32.sub i64.load i32.const 16 i64.load i64.eq
			if i32.const 1 return end
			local.get 1 i32.const 1 i32.sub local.tee 1 br_if 0
		end
		i32.const 0`
)
