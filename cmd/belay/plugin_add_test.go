package main

import (
	"encoding/json"
	"os"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/belay/belay/internal/guesttest"
)

// guest FILE INFO writes a module that calls every URL safe, and describes
// itself with INFO, which is JSON.
func scriptGuest(ts *testscript.TestScript, _ bool, args []string) {
	var guest guesttest.Guest
	ts.Check(json.Unmarshal([]byte(args[1]), &guest.Info))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), guest.Wasm(), 0o600))
}
