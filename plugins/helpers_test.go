package plugins

import (
	"context"
	"strings"
	"testing"

	"github.com/belay/belay/authorities"
	"github.com/belay/belay/internal/guesttest"
	"github.com/belay/belay/sdk/abi"
)

var checkMessage = abi.Message{Op: abi.OpCheck, Target: abi.Target{
	URL: "https://shop.example/catalog/item?id=7", Scheme: "https", Host: "shop.example", Site: "shop.example",
	Path: "/catalog/item", Query: "id=7", Method: "GET", Action: "fetch",
}}

func open(t testing.TB, source Source, options Options) *Module {
	t.Helper()
	m := New(source, options)
	t.Cleanup(func() {
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	})
	return m
}

func openGuest(t testing.TB, guest guesttest.Guest, options Options) *Module {
	t.Helper()
	return open(t, Bytes("guest", guest.Wasm()), options)
}

func bundled(t testing.TB, name string) []byte {
	t.Helper()
	wasm, err := authorities.Read(name)
	if err != nil {
		t.Fatal(err)
	}
	return wasm
}

// vendor is the one that guesttest.Rogues expects.
func vendor(_ context.Context, request abi.Request) (abi.Response, error) {
	switch request.Path {
	case "/fail":
		return abi.Response{Status: 500}, nil
	case "/large":
		return abi.Response{Status: 200, Body: strings.Repeat("x", 1<<20+1)}, nil
	}
	return abi.Response{Status: 200}, nil
}

func wantSafe(t testing.TB, m *Module) {
	t.Helper()
	reply, err := m.Ask(t.Context(), checkMessage, vendor)
	if err != nil || reply.Result.Verdict != abi.Safe {
		t.Errorf("Ask = %+v, %v; want safe", reply.Result, err)
	}
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("error = %v; want one with %q", err, part)
	}
}
