package abi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const fullMessage = `{"abi":1,"op":"check","settings":{"a":[1,null]},"id":"i","time":1760000000,"target":{"url":"u","scheme":"s","host":"h","unicode_host":"é","port":"1","site":"t","path":"p","query":"q","fragment":"f","userinfo":"i","method":"m","action":"a"},"state":"\"\n\u0001","responses":[{"status":200,"headers":{"a":"b","c":"d"},"body":"b","body_base64":"/w=="}]}`

const fullReply = `{"abi":1,"info":{"name":"n","version":"v","methodology":"m","ops":["plan"],"page_types":["a","b"],"remote":{"endpoint":"e","key_header":"h","key_prefix":"p","key_env":"K","requests_per_minute":4,"timeout_seconds":1.5}},"requests":[{"method":"GET","path":"/","headers":{"a":"b"},"body":"b","body_base64":"/w==","expect":[404,410]}],"state":"s","result":{"verdict":"safe","page_type":"p","page_types":["p","q"],"reason":"r","risk":0.03,"confidence":0.9,"ttl_seconds":-1,"signals":[{"name":"n","status":"ok","score":1,"weight":-0.5,"value":{"a":1},"detail":"d"}]},"plan":{"found":true,"language":"en","pages":[{"type":"t","url":"u","verdict":"safe"}]},"error":{"message":"m","retry_after_seconds":60,"url_only":true}}`

func TestEveryFieldMatchesEncodingJSON(t *testing.T) {
	everyField(t, fullMessage, ParseMessage, (*Message).AppendJSON)
	everyField(t, fullReply, ParseReply, (*Reply).AppendJSON)
}

func everyField[T any](t *testing.T, line string, parse func([]byte) (T, error), write func(*T, []byte) []byte) {
	t.Helper()
	value, err := parse([]byte(line))
	if err != nil {
		t.Fatal(err)
	}
	requireSet(t, reflect.ValueOf(value), reflect.TypeFor[T]().Name())
	std, _ := json.Marshal(value)
	if ours := write(&value, nil); string(ours) != line || string(std) != line {
		t.Errorf("read %s\nours %s\nstd  %s", line, ours, std)
	}
}

// requireSet catches a field that was added to a type but not to the codec.
func requireSet(t *testing.T, v reflect.Value, path string) {
	t.Helper()
	switch {
	case v.IsZero():
		t.Errorf("%s was not read", path)
	case v.Kind() == reflect.Pointer:
		requireSet(t, v.Elem(), path)
	case v.Kind() == reflect.Slice:
		requireSet(t, v.Index(0), path)
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			requireSet(t, value, path+"."+field.Name)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for line, want := range map[string]string{
		``:                              "expected an object",
		`null`:                          "expected an object",
		`{"abi":1} {}`:                  "text after",
		"{}\x00":                        "text after",
		`{"abi":1,}`:                    "expected a string",
		`{"abi":1.0}`:                   "expected an integer",
		`{"abi":01}`:                    "expected , or }",
		`{"abi":1,"\u0061bi":1}`:        `repeated key at byte 22, after key "abi"`,
		`{"x":{"a":null,"a":1}}`:        "repeated key",
		`{"state":"` + "\xff" + `"}`:    "invalid UTF-8",
		`{"state":"\x"}`:                "invalid escape",
		`{"state":"` + "\n" + `"}`:      "unfinished string",
		`{"result":{"risk":"0"}}`:       `expected a number at byte 18, after key "risk"`,
		`{"result":{"risk":1e999}}`:     "out of range",
		`{"result":{"signals":[null]}}`: "expected an object",
		`{"error":{"url_only":1}}`:      "expected true or false",

		`{"requests":[{"body_base64":"_w"}]}`:                 "base64",
		`{"x":` + strings.Repeat("[", 1<<20):                  "nested too deeply",
		`{` + manyKeys(100_000) + `"k7":0,"state":"the end"}`: "repeated key",
	} {
		reply, err := ParseReply([]byte(line))
		if err == nil || !strings.Contains(err.Error(), want) || !reflect.ValueOf(reply).IsZero() {
			t.Errorf("%.40q: got %+v, %v; want %s", line, reply, err, want)
		}
	}
}

func manyKeys(n int) string {
	var keys strings.Builder
	for i := range n {
		fmt.Fprintf(&keys, `"k%d":0,`, i)
	}
	return keys.String()
}

func TestNaNIsNeverReadAsANumber(t *testing.T) {
	for _, risk := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		text := (&Result{Verdict: Safe, Risk: risk}).AppendJSON(nil)
		if result, err := ParseResult(text); err == nil {
			t.Errorf("%s was read as %+v", text, result)
		}
	}
}

func TestAllocations(t *testing.T) {
	line := []byte(`{"abi":1,"op":"check","settings":{},"id":"i","time":1,"target":{"url":"https://example.test/","path":"/"}}`)
	buffer := make([]byte, 0, 1024)
	got := testing.AllocsPerRun(10, func() {
		m, _ := ParseMessage(line)
		buffer = m.AppendJSON(buffer[:0])
	})
	if got > 1 {
		t.Errorf("reading and writing a check made %v allocations, want only the copy of the line", got)
	}
}

func FuzzMessage(f *testing.F) { fuzzCodec(f, fullMessage, ParseMessage, (*Message).AppendJSON) }
func FuzzReply(f *testing.F)   { fuzzCodec(f, fullReply, ParseReply, (*Reply).AppendJSON) }

// fuzzCodec requires that what we accept is JSON, that encoding/json reads the
// same from it, and that what we write stays the same through both readers.
func fuzzCodec[T any](f *testing.F, seed string, parse func([]byte) (T, error), write func(*T, []byte) []byte) {
	f.Add([]byte(seed))
	f.Add([]byte("{\"abi\":-0,\"settings\":[\r\n],\"state\":\"\\ud83d\\ude00\\ud800\\/\",\"info\":{\"remote\":{}},\"x\":null}"))
	f.Fuzz(func(t *testing.T, line []byte) {
		ours, err := parse(line)
		if err != nil {
			return
		}
		written := write(&ours, nil)
		if bytes.ContainsAny(written, "\r\n") {
			t.Fatalf("wrote more than a line: %q", written)
		}
		if again, err := parse(written); err != nil || !bytes.Equal(write(&again, nil), written) {
			t.Fatalf("%s did not survive a second reading: %v", written, err)
		}
		for _, text := range [][]byte{written, line} {
			var theirs T
			if hasFoldedKey(JSON(text)) {
				continue
			}
			if err := json.Unmarshal(text, &theirs); err != nil || !bytes.Equal(write(&theirs, nil), written) {
				t.Fatalf("from %s encoding/json reads %s, %v; we read %s", text, write(&theirs, nil), err, written)
			}
		}
	})
}

// hasFoldedKey finds a key that encoding/json might match by ignoring its case.
func hasFoldedKey(j JSON) bool {
	for key, value := range j.Members() {
		if strings.ToLower(strings.ToUpper(key)) != key || hasFoldedKey(value) {
			return true
		}
	}
	return slices.ContainsFunc(slices.Collect(j.Elements()), hasFoldedKey)
}

func BenchmarkParseResult(b *testing.B) {
	text := []byte(JSON(fullReply).Get("result"))
	b.Run("abi", func(b *testing.B) {
		for b.Loop() {
			_, _ = ParseResult(text)
		}
	})
	b.Run("encoding-json", func(b *testing.B) {
		for b.Loop() {
			_ = json.Unmarshal(text, new(Result))
		}
	})
}
