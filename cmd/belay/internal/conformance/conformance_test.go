package conformance

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/belay/belay/authorities"
	"github.com/belay/belay/internal/exampleguest"
	"github.com/belay/belay/internal/guesttest"
	"github.com/belay/belay/plugins"
	"github.com/belay/belay/sdk/abi"
	"github.com/belay/belay/sdk/cases"
)

// flaws returns the scores that are not a pass, by test.
func flaws(t *testing.T, wasm []byte, file cases.File) map[string]Score {
	t.Helper()
	found := map[string]Score{}
	kit := Kit{Source: plugins.Bytes("guest", wasm), Cases: file, Report: func(f Score) {
		if f.Grade != Pass {
			found[f.Test] = f
		}
	}}
	if summary, err := kit.Run(t.Context()); err != nil || summary.Tests == 0 {
		t.Fatalf("got %+v, %v", summary, err)
	}
	return found
}

func TestBundledAuthoritiesPass(t *testing.T) {
	for _, name := range authorities.Names() {
		t.Run(name, func(t *testing.T) {
			wasm, err := authorities.Read(name)
			if err != nil {
				t.Fatal(err)
			}
			file, err := cases.Load("../../../../authorities/" + name + "/cases.json")
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				t.Fatal(err)
			}
			for _, f := range flaws(t, wasm, file) {
				t.Errorf("%+v", f)
			}
		})
	}
}

func TestExampleAuthoritiesPass(t *testing.T) {
	file, err := cases.Load(exampleguest.SDK("examples", "reputation", "cases.json"))
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range exampleguest.Languages() {
		t.Run(language, func(t *testing.T) {
			for _, f := range flaws(t, exampleguest.Build(t, language), file) {
				t.Errorf("%+v", f)
			}
		})
	}
}

func TestFlawsAreFound(t *testing.T) {
	remote := abi.Info{Remote: &abi.Remote{}}
	asks := guesttest.Requests(abi.Request{Method: "GET", Path: "/"})
	credulous := guesttest.Guest{Info: remote, Reply: asks}
	// Address 8 holds the message's length, and address 32 is the guest's own.
	const failIfLong = "i32.const 9000 i32.const 8 i32.load i32.lt_u if unreachable end"
	const failOnThirtieth = `i32.const 32 i32.const 32 i32.load i32.const 1 i32.add i32.store
		i32.const 32 i32.load i32.const 30 i32.eq if unreachable end`
	for _, test := range []struct {
		wasm    []byte
		test    string
		grade   Grade
		problem string
	}{
		{[]byte("#!/bin/sh"), "loads", Fail, "cannot load"},
		{guesttest.Guest{Info: abi.Info{Name: "two words"}}.Wasm(), "describes itself", Fail, "info.name"},
		{guesttest.Guest{}.Wasm(), "rejects an unknown setting", Warn, "no_such_setting"},
		{guesttest.Guest{}.Wasm(), "declines what it does not speak", Warn, "no_such_op"},
		{guesttest.Guest{Reply: guesttest.Result(abi.Result{Verdict: "SAFE"})}.Wasm(), "takes odd URLs", Fail, `"SAFE"`},
		{guesttest.Guest{Reply: asks}.Wasm(), "takes odd URLs", Fail, "offline"},
		{guesttest.Guest{Code: failIfLong}.Wasm(), "takes long URLs", Fail, "trapped"},
		{guesttest.Guest{Code: failOnThirtieth}.Wasm(), "answers repeat calls alike", Fail, "trapped"},
		{credulous.Wasm(), "explains a failed exchange", Fail, "HTTP 401"},
		{credulous.Wasm(), "survives odd and large responses", Warn, "an empty body"},
		{guesttest.Guest{Info: abi.Info{Ops: []abi.Op{abi.OpPlan}}}.Wasm(), "answers plan", Fail, `no answer to "plan"`},
	} {
		f := flaws(t, test.wasm, cases.File{})[test.test]
		if f.Grade != test.grade || !strings.Contains(f.Problem, test.problem) || f.Fix == "" {
			t.Errorf("%s: got %+v, want %s for %s and what to fix", test.test, f, test.grade, test.problem)
		}
	}
}

func TestHiddenStateAndStrictParsingAreFound(t *testing.T) {
	file := cases.File{Cases: []cases.Case{{
		Name: "two rounds", Op: abi.OpCheck, Target: plainTarget(), Responses: []cases.Response{{}}, Result: `{"verdict":"safe"}`,
	}}}
	found := flaws(t, exampleguest.BuildGo(t, "testdata/careless", "-buildmode=c-shared"), file)
	for test, problem := range map[string]string{"case: two rounds": `in "state"`, "ignores unknown fields": "with more fields"} {
		if f := found[test]; f.Grade != Fail || !strings.Contains(f.Problem, problem) {
			t.Errorf("%s: got %+v, want a failure that says %s", test, f, problem)
		}
	}
}
