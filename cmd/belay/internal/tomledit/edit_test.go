package tomledit

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func set(value any, key string) func(*Document) error {
	return func(d *Document) error { return d.Set(value, strings.Split(key, ".")...) }
}

func remove(d *Document) error { return d.Delete("a", "b") }

func allow(d *Document) error { return d.Append("x", "allow") }

var edits = []struct {
	before string
	edit   func(*Document) error
	after  string
}{
	{"", set("v", "a.b.c"), "[a.b]\nc = \"v\"\n"},
	{"# hi", set(true, "a.b.c"), "# hi\n\n[a.b]\nc = true\n"},
	{"[a.b] # t\n  C  =  'old'  # why\n", set("v", "a.b.c"), "[a.b] # t\n  C  =  \"v\"  # why\n"},
	{"[a.b]\nc = 'v'\n", set("v", "a.b.c"), "[a.b]\nc = 'v'\n"},
	{"[ a . 'b' ]\n  x = [\n1]\n\n# next\n[z]\n", set(1, "a.b.c"), "[ a . 'b' ]\n  x = [\n1]\n  c = 1\n\n# next\n[z]\n"},
	{"[a.b] # t", set(1, "a.b.c"), "[a.b] # t\nc = 1\n"},
	{"[a.b.s]\nx = 1\n", set(1, "a.b.c"), "[a.b.s]\nx = 1\n\n[a.b]\nc = 1\n"},
	{"[a]\nb.x = 1\nd.x = 1\n", set(1, "a.b.c"), "[a]\nb.x = 1\nb.c = 1\nd.x = 1\n"},
	{"a.d.x = 1\n", set(1, "a.b.c"), "a.d.x = 1\n\n[a.b]\nc = 1\n"},
	{"a = { b = { x = 1 } } # t\n", set(1, "a.b.c"), "a = { b = { x = 1, c = 1 } } # t\n"},
	{"a = { d = { x = 1 } }\n", set(1, "a.b.c"), "a = { d = { x = 1 }, b.c = 1 }\n"},
	{"[a]\nb = {}\n", set(1, "a.b.c"), "[a]\nb = { c = 1 }\n"},
	{"s = '''\n[a.b]\nc = 0\n'''\n", set(1, "a.b.c"), "s = '''\n[a.b]\nc = 0\n'''\n\n[a.b]\nc = 1\n"},
	{"", set("C:\\é\"\n\x7f", "a b"), `"a b" = "C:\\é\"\n\u007f"` + "\n"},

	{"# allow = []\n", allow, "# allow = []\n\nallow = [\"x\"]\n"},
	{"# top\n\n# about a\n[a]\nallow = []\n", allow, "# top\n\nallow = [\"x\"]\n\n# about a\n[a]\nallow = []\n"},
	{"mode = 1 # m\n\n[a]\n", allow, "mode = 1 # m\nallow = [\"x\"]\n\n[a]\n"},
	{"allow = [] # ]\n", allow, "allow = [\"x\"] # ]\n"},
	{"allow = ['a', 'b',] # ]", allow, "allow = ['a', 'b', \"x\",] # ]"},
	{"allow = ['x']\n", allow, "allow = ['x']\n"},
	{"allow = [\n  'a', # one\n]\n", allow, "allow = [\n  'a', # one\n  \"x\",\n]\n"},
	{"allow = [\n\t'a' # one, two\n]\n", allow, "allow = [\n\t'a', # one, two\n\t\"x\"\n]\n"},

	{"x = 1\n\n[a.b]\nc = 1\n[a.b.s]\nd = 2\n\n# z\n[z]\n", remove, "x = 1\n\n# z\n[z]\n"},
	{"# mine\n[a.b]\n# note\nc = 1 # goes\n[a.bb]\n", remove, "# mine\n# note\n[a.bb]\n"},
	{"x = 1\n\n[a.b]\nc = 1\n", remove, "x = 1\n"},
	{"a.b.c = 1\na.d = 2\na.b.e = 3\n", remove, "a.d = 2\n"},
	{"a = { b = { c = 1 }, d = 2 }\n", remove, "a = { d = 2 }\n"},
	{"a = { d = 2, b.c = 1, b.e = 1 }\n", remove, "a = { d = 2 }\n"},
	{"a = { b = 1 }\n", remove, "a = { }\n"},
}

func TestEditsKeepTheRest(t *testing.T) {
	windows := func(text string) string { return byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n") }
	for _, c := range edits {
		texts := map[string]string{c.before: c.after}
		if strings.Contains(c.before, "\n") {
			texts[windows(c.before)] = windows(c.after)
		}
		for before, after := range texts {
			d, err := Parse([]byte(before))
			if err != nil {
				t.Fatal(err)
			}
			if err := c.edit(d); err != nil || string(d.Bytes()) != after {
				t.Errorf("%q:\n got %q, %v\nwant %q", before, d.Bytes(), err, after)
			}
		}
	}
}

func TestEditFileWritesNothingOnFailure(t *testing.T) {
	path := filepath.Join(t.TempDir(), "belay.toml")
	for _, c := range []struct {
		text, want string
		edit       func(*Document) error
	}{
		{"\nallow = [", "belay.toml: line 2", allow},
		{"\xff\xfea\x00", "save it as UTF-8", allow},
		{"allow = 'a'", "not a list of strings", allow},
		{"a = 1", "a is not a table", set(1, "a.b")},
		{"[a.b]\nc = 1", "make it by hand", set(1, "a.b")},
		{"", "refused", func(d *Document) error { return errors.Join(allow(d), errors.New("refused")) }},
	} {
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := EditFile(path, c.edit)
		if text, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), c.want) || string(text) != c.text {
			t.Errorf("%q: got %q, %v", c.text, text, err)
		}
	}
}

func TestEditFileKeepsAnotherWritersChange(t *testing.T) {
	path := filepath.Join(t.TempDir(), "belay.toml")
	_, err := EditFile(path, func(d *Document) error {
		_, err := EditFile(path, set(1, "other"))
		return errors.Join(err, allow(d))
	})
	if text, _ := os.ReadFile(path); err == nil || string(text) != "other = 1\n" {
		t.Errorf("got %q, %v", text, err)
	}
}

// An edit either fails and changes nothing, or changes what it was asked to
// and no other value.
func FuzzEdit(f *testing.F) {
	for _, c := range edits {
		f.Add(c.before, "v")
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		d, err := Parse([]byte(text))
		// Arrays of tables and keys that differ only in case are no configuration.
		if err != nil || strings.Contains(text, "[[") || strings.ContainsAny(text, `ABC\`) {
			return
		}
		value = strings.ToValidUTF8(value, "")
		others := func() string {
			whole, _ := Parse(d.Bytes())
			if a, ok := whole.values["a"].(map[string]any); ok {
				if delete(a, "b"); len(a) == 0 {
					delete(whole.values, "a")
				}
			}
			return fmt.Sprint(whole.values)
		}
		want := others()
		if err := d.Set(value, "a", "b", "c"); err != nil && string(d.Bytes()) != text {
			t.Fatalf("a failed edit left %q", d.Bytes())
		} else if err == nil && d.Get("a", "b", "c") != value {
			t.Fatalf("not set in %q", d.Bytes())
		}
		if err := d.Delete("a", "b"); err == nil && d.Get("a", "b") != nil {
			t.Fatalf("not deleted from %q", d.Bytes())
		}
		if got := others(); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
		_ = allow(d)
	})
}
