package cases

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/belay/belay/sdk/abi"
)

func ExampleCase_Run() {
	c := Case{Op: abi.OpCheck, Result: `{"verdict": "unsafe"}`}
	fmt.Println(c.Run(func(abi.Message, Vendor) (abi.Reply, error) {
		return abi.Reply{Result: &abi.Result{Verdict: abi.Safe}}, nil
	}))
	// Output: result.verdict is "safe", want "unsafe"
}

func load(t *testing.T, text string) (File, error) {
	path := filepath.Join(t.TempDir(), "cases.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestLoadFillsInDefaults(t *testing.T) {
	file, err := load(t, "\uFEFF{\"settings\": {\"a\": 1},\r\n"+
		`"cases": [{"target": {"url": "http://u:p@WWW.Shop.test:81?q#f"}, "result": {"verdict": "safe"}}]}`+"\r\n")
	if err != nil {
		t.Fatal(err)
	}
	c := file.Cases[0]
	want := abi.Target{
		URL: c.Name, Scheme: "http", Userinfo: "u:p", Host: "www.shop.test", Port: "81", Site: "shop.test",
		Path: "/", Query: "q", Fragment: "f", Method: "GET", Action: "fetch",
	}
	if c.Target != want || c.Op != abi.OpCheck || c.Settings != file.Settings || c.Time != DefaultTime {
		t.Errorf("got %+v", c)
	}
}

func TestLoadNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"cases\": [,]}":          "cases.json:2: invalid character",
		`[]`:                          "expected an object",
		`{}`:                          "is empty",
		`{"cases": [{"reslt": {}}]}`:  `unknown field "reslt"`,
		`{"cases": [{"result": {}}]}`: "case 1: it expects nothing",
		`{"cases": [{"error": {}}]}`:  "must begin with https://",
		`{"settings": 1, "cases": [{"op": "describe", "error": {}}]}`: "must be an object",
		`{"cases": [{"op": "chek", "error": {}}]}`:                    `unknown op "chek"`,
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestRunFindsEachDeparture(t *testing.T) {
	ask := func(_ abi.Message, vendor Vendor) (abi.Reply, error) {
		response, err := vendor(abi.Request{Method: "GET", Path: "/a"})
		if response.Status != 200 {
			return abi.Reply{Error: &abi.Error{Message: "down"}}, err
		}
		return abi.Reply{Result: &abi.Result{Verdict: abi.Safe, Reason: "not listed", Signals: []abi.Signal{{Name: "n"}}}}, err
	}
	ok, down := []Response{{}}, []Response{{Response: abi.Response{Status: 503}}}
	for want, c := range map[string]Case{
		"<nil>":                              {Responses: ok, Result: `{"reason": "listed", "risk": 0, "signals": [{"name": "n"}]}`},
		"no response for request 1":          {},
		"1 of the case's 2 responses":        {Responses: []Response{{}, {}}},
		"unexpected error: down":             {Responses: down, Result: `{}`},
		"error is absent":                    {Responses: ok, Error: `{}`},
		`result.verdict is "safe", want "s"`: {Responses: ok, Result: `{"verdict": "s"}`},
		"result.risk is absent, want 0.5":    {Responses: ok, Result: `{"risk": 0.5}`},
		"result.signals is":                  {Responses: ok, Result: `{"signals": []}`},
		"result.reason is":                   {Responses: ok, Result: `{"reason": []}`},
		`requests[0].path is "/a"`:           {Responses: ok, Requests: `[{"path": "/b"}]`},
	} {
		if got := fmt.Sprint(c.Run(ask)); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"cases": [{"target": {"url": "https://a@[::1]:2/b?c#d"}, "result": {"verdict": "safe"}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := parse(data)
		if err != nil {
			return
		}
		for _, c := range file.Cases {
			if c.Run(func(abi.Message, Vendor) (abi.Reply, error) { return abi.Reply{}, nil }) == nil {
				t.Errorf("%+v passes with no answer at all", c)
			}
		}
	})
}
