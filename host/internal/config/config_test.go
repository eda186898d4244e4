package config

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/belay/belay/host/internal/rules"
	"github.com/belay/belay/host/internal/weburl"
)

const sample = `mode = "observe"
allow = ["localhost:3000"]
deny = [
  "ads.example", # a comment
]
[page_types]
checkout = "ask"
[agents.researcher]
provenance = "strict"
[authorities.heuristics]
enabled = false
[authorities.mine]
module = "modules/mine.wasm"
key_file = "mine.key"
send = "origin"
timeout = "10s"
settings = { level = 2 }
`

func TestParse(t *testing.T) {
	dir := t.TempDir()
	c, err := Parse(filepath.Join(dir, "belay.toml"), []byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	if len(c.Authorities) != 2 || c.Authorities[1].Module != "pagetype" {
		t.Fatalf("authorities: %+v", c.Authorities)
	}
	mine := c.Authorities[0]
	if mine.Module != filepath.Join(dir, "modules", "mine.wasm") || mine.KeyFile != filepath.Join(dir, "mine.key") ||
		mine.Send != weburl.SendOrigin || mine.Timeout != 10*time.Second || mine.Settings != `{"level":2}` {
		t.Errorf("mine: %+v", mine)
	}
	if p := c.Policy("researcher"); !p.Observe || p.Provenance != rules.ProvenanceStrict || len(p.Allow) != 1 || p.PageTypes["checkout"] != rules.Ask {
		t.Errorf("researcher: %+v", p)
	}
	if p := c.Policy("anyone"); p.Provenance != rules.ProvenanceOff || c.Store != "sqlite" {
		t.Errorf("defaults: %+v, %+v", p, c)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	parse := func(text string) *Config {
		c, err := Parse("belay.toml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		c.source = source{}
		return c
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"BOM":         "\ufeff" + sample,
		"CRLF":        strings.ReplaceAll(sample, "\n", "\r\n"),
		"UTF-16":      utf16,
		"blank lines": strings.ReplaceAll(sample, "\n", " \n\n\t"),
		"odd case":    strings.NewReplacer(`"observe"`, `" Observe"`, "checkout", "Checkout", `"ask"`, `"ASK"`).Replace(sample),
	} {
		if !reflect.DeepEqual(parse(text), parse(sample)) {
			t.Errorf("%s reads differently", name)
		}
	}
}

func TestMistakesHaveTheirLine(t *testing.T) {
	const off = "[authorities.heuristics]\nenabled = false\n[authorities.pagetype]\nenabled = false\n"
	for text, want := range map[string]string{
		"\nalow = []":                                                "f:2: unknown key alow",
		"[page_types]\ndeny = ['a.example']":                         "f:2: page_types.deny: wrong kind of value; write text in quotes",
		"[agents.a]\nstore = 'memory'":                               "f:2: unknown key agents.a.store",
		"deny = 'ads.example'":                                       `f:1: deny: wrong kind of value; write a list`,
		`deny = ["ads.example"`:                                      "f:1: not valid TOML",
		"deny = ['a.example']\nDeny = ['b.example']":                 "f:2: Deny: this name stands twice",
		"allow = [\n'a.example',\n'https://',\n]":                    `f:3: allow: `,
		"[agents.a]\ndeny = ['a.example',\n  'a b']":                 `f:3: agents.a.deny: `,
		"mode = 'watch'":                                             `f:1: mode: "watch" is not one of: enforce, observe`,
		"store = 'postgres'":                                         `f:1: store: "postgres" is not one of`,
		"public_ranges = ['198.18.0.0']":                             "f:1: public_ranges: ",
		"[actions]\nupload = 'ask'":                                  `f:2: actions.upload: "upload" is not one of`,
		"[page_types]\nlogin = 'deny'":                               `f:2: page_types.login: "deny" is not one of`,
		"[budget]\npages = 0":                                        "f:2: budget.pages: this must be 1 or more",
		"[agents.a]\n[agents.A]":                                     "this name stands twice",
		"[authorities.'a b']":                                        "f:1: authorities.a b: a name is",
		"[authorities.a]\ntimeout = '10'":                            "f:2: authorities.a.timeout: ",
		"[authorities.a]\ntimeout = 10":                              "f:2: authorities.a.timeout: wrong kind of value",
		"[authorities.a]\nmax_risk = 50":                             "f:2: authorities.a.max_risk: 50 is not between 0 and 1",
		"[authorities.a]\nmax_risk = nan":                            "f:2: authorities.a.max_risk: ",
		"[authorities.a]\nmax_signals = {'vt.hits' = 0}":             "f:2: authorities.a.max_signals.vt.hits: write SIGNAL.score",
		"[authorities.a]\nmax_signals = {vt.score = '0'}":            "the limit must be a number",
		"[authorities.a]\nkey = 'secret'":                            "f:2: unknown key authorities.a.key",
		off:                                                          "f:1: authorities: every authority is switched off",
		"unlisted = 'block'\n[agents.a]\nunlisted = 'check'\n" + off: "f:3: agents.a.unlisted: every authority is switched off",
	} {
		if _, err := Parse("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
	if _, err := Parse("f", []byte("unlisted = 'block'\n"+off)); err != nil {
		t.Errorf("an allow list alone: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse("f", []byte(text))
		if err == nil && len(c.Authorities) == 0 && !c.Policy("").BlockUnlisted {
			t.Error("nothing would judge a URL")
		}
		if err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
