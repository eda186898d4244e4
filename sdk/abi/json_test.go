package abi

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"
)

func ExampleJSON() {
	body := JSON(`{"data": {"verdict": "SAFE", "tags": ["news", 7]}}`)
	fmt.Println(body.Get("data", "verdict").Text())
	fmt.Println(body.Get("data", "risk").NumberOr(1))
	for tag := range body.Get("data", "tags").Elements() {
		fmt.Println(tag)
	}
	fmt.Println(Object(map[string]JSON{"url": Quote(`a"b`), "n": Array(Number(0.5), Bool(true))}))
	// Output:
	// SAFE true
	// 1
	// "news"
	// 7
	// {"n":[0.5,true],"url":"a\"b"}
}

func TestBrokenJSONIsAbsent(t *testing.T) {
	for _, j := range []JSON{``, `{"a":1`, `{"a":1}}`, `{"a":1,"a":1}`, `[1,`, `"a`, `1 1`, `truefalse`} {
		_, isText := j.Text()
		_, isNumber := j.Number()
		_, isBool := j.Bool()
		if j.Valid() || j.Get("a") != "" || isText || isNumber || isBool || j.IsArray() || j.IsObject() {
			t.Errorf("%s was read", j)
		}
	}
}

func TestShortDecimalsMatchStrconv(t *testing.T) {
	for n := -25000; n <= 25000; n++ {
		f := float64(n) / 10000
		if got, want := string(Number(f)), strconv.FormatFloat(f, 'f', -1, 64); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}

// generic reads j through its own methods, into what encoding/json would give.
func generic(j JSON) any {
	if text, ok := j.Text(); ok {
		return text
	} else if number, ok := j.Number(); ok {
		return number
	} else if b, ok := j.Bool(); ok {
		return b
	}
	array, object := []any{}, map[string]any{}
	for element := range j.Elements() {
		array = append(array, generic(element))
	}
	for key := range j.Members() {
		object[key] = generic(j.Get(key))
	}
	if j.IsArray() {
		return array
	} else if j.IsObject() {
		return object
	}
	return nil
}

func FuzzJSON(f *testing.F) {
	for _, seed := range []string{fullReply, ` [-0.0e+1, "\udc00\ud800\u0041", {}, [], null] `, `-`, `1.`, `"\u+123"`, `"\u0_00"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := scanner{text: text}
		s.value()
		if err := s.finish(); err != nil {
			stricter := strings.HasPrefix(err.Error(), "repeated key") || strings.HasPrefix(err.Error(), "invalid UTF-8") || strings.HasPrefix(err.Error(), "nested")
			if json.Valid([]byte(text)) && !stricter {
				t.Fatalf("rejected %q: %v", text, err)
			}
			return
		}
		if !json.Valid([]byte(text)) {
			t.Fatalf("accepted %q", text)
		}
		var want any
		if err := json.Unmarshal([]byte(text), &want); err == nil && !reflect.DeepEqual(generic(JSON(text)), want) {
			t.Fatalf("read %q as %#v, want %#v", text, generic(JSON(text)), want)
		}
	})
}

func FuzzQuoteAndNumber(f *testing.F) {
	f.Add("a/\"\\\x00\x7f\xff\u2028😀", 1e-7)
	f.Fuzz(func(t *testing.T, text string, number float64) {
		if math.IsNaN(number) || math.IsInf(number, 0) {
			return
		}
		var got []any
		written := Array(Quote(text), Number(number))
		if err := json.Unmarshal([]byte(written), &got); err != nil || got[0] != string([]rune(text)) || got[1] != number {
			t.Fatalf("%q and %v became %s: %v", text, number, written, err)
		}
	})
}
