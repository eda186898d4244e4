package jsonedit

import (
	"reflect"
	"testing"
)

var layouts = []struct{ before, after string }{
	{"{}\n", "{\n  \"a\": [\n    1\n  ]\n}\n"},
	{`{"z":0,"a":[0]}`, `{"z":0,"a":[0, 1]}`},
	{"\ufeff{\r\n\t\"z\": 1e3\r\n}\r\n", "\ufeff{\r\n\t\"z\": 1e3,\r\n\t\"a\": [\r\n\t\t1\r\n\t]\r\n}\r\n"},
	{"{\n  \"a\": [\n    0 // zero\n  ]\n}", "{\n  \"a\": [\n    0, // zero\n    1\n  ]\n}"},
	{"{\n  \"a\": [\n    0,\n  ],\n}", "{\n  \"a\": [\n    0,\n    1,\n  ],\n}"},
	{`{"a":[5],"a":[0]}`, `{"a":[5],"a":[0, 1]}`},
}

func appendAndDelete(t *testing.T, d *Document) (between string) {
	if err := d.Append(1, "a"); err != nil {
		t.Fatal(err)
	}
	between = string(d.Bytes())
	d.Delete("a", string(rune('0'+len(d.Get("a").([]any))-1)))
	return between
}

func TestLayoutIsKept(t *testing.T) {
	for _, l := range layouts {
		d, err := Parse([]byte(l.before))
		if err != nil {
			t.Fatal(err)
		}
		if got := appendAndDelete(t, d); got != l.after {
			t.Errorf("appending to %q gave %q, want %q", l.before, got, l.after)
		}
		if got := string(d.Bytes()); got != l.before {
			t.Errorf("deleting again gave %q, want %q", got, l.before)
		}
	}
}

func TestWrongKind(t *testing.T) {
	d, _ := Parse([]byte(`{"a": "text"}`))
	if d.Append(1, "a") == nil || d.Set(1, "a", "b", "c") == nil || string(d.Bytes()) != `{"a": "text"}` {
		t.Errorf("a string was taken for an array or an object: %s", d.Bytes())
	}
}

func FuzzEdit(f *testing.F) {
	for _, l := range layouts {
		f.Add(l.before)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Parse([]byte(text))
		if err != nil || d.find([]string{"new"}) != nil {
			return
		}
		want := d.Get()
		if err := d.Append(1, "new", "list"); err != nil {
			t.Fatal(err)
		}
		if d, err = Parse(d.Bytes()); err != nil {
			t.Fatal(err)
		}
		d.Delete("new", "list", "0")
		if d, err = Parse(d.Bytes()); err != nil || !reflect.DeepEqual(d.Get(), want) {
			t.Errorf("%q did not survive an edit: %v", text, err)
		}
	})
}
