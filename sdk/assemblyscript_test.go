package sdk_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/belay/belay/internal/exampleguest"
	"github.com/belay/belay/sdk/abi"
)

// FuzzAssemblyScriptJSON holds the AssemblyScript SDK's own JSON parser to Go's.
// The example authority passes a vendor's body on as a signal's value.
func FuzzAssemblyScriptJSON(f *testing.F) {
	module := load(f, exampleguest.Build(f, "assemblyscript"))
	for _, seed := range []string{
		`[-0.0e+1, true, null, {"a":{}}, "\u00e9\ud83d\ude00\ud800\/\t"]`, `{"a":1,"\u0061":2}`,
		`[1,]`, `01`, `1.`, `-`, `nul`, `"\u12"`, `"\x"`, "\"\n\"", `"a`, `1} {`, strings.Repeat("[", 5000),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		body := abi.JSON(`{"score":0,"value":` + value + `}`)
		if !utf8.ValidString(value) || body.Valid() && !("[[[[["+body+"]]]]]").Valid() {
			t.Skip("the host sends no such body, or takes no reply that deep")
		}
		message := abi.Message{ABI: 1, Op: abi.OpCheck, Responses: []abi.Response{{Status: 200, Body: string(body)}}}
		line, err := module.Call(t.Context(), message.AppendJSON(nil))
		if err != nil {
			t.Fatal(err)
		}
		// Halves of surrogate pairs are distinct keys in AssemblyScript, and one key in Go.
		reply, err := abi.ParseReply(line)
		if err != nil && !body.Valid() {
			return
		}
		if err != nil || (reply.Result != nil) != body.Valid() {
			t.Fatalf("%s: valid is %t, but the reply is %s: %v", body, body.Valid(), line, err)
		}
		if reply.Result != nil && canonical(reply.Result.Signals[0].Value) != canonical(body) {
			t.Fatalf("%s became %s", body, reply.Result.Signals[0].Value)
		}
	})
}

func canonical(j abi.JSON) string {
	var value any
	_ = json.Unmarshal([]byte(j), &value) // only a huge number can fail, and alike on both sides
	text, _ := json.Marshal(value)
	return string(text)
}
