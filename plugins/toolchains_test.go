package plugins

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tetratelabs/wazero"

	"github.com/belay/belay/internal/exampleguest"
)

func TestMeteringChangesNoAnswer(t *testing.T) {
	var vectors struct {
		Conversations []struct{ Message json.RawMessage }
	}
	text, err := os.ReadFile("../docs/protocol/vectors.json")
	must(t, err)
	must(t, json.Unmarshal(text, &vectors))
	if len(vectors.Conversations) == 0 {
		t.Fatal("no vectors")
	}
	for _, language := range exampleguest.Languages() {
		t.Run(language, func(t *testing.T) {
			wasm := exampleguest.Build(t, language)
			plain := openUnmetered(t, wasm, wazero.NewRuntimeConfig())
			options := Options{CacheDir: t.TempDir()}
			cold, warm := open(t, Bytes(language, wasm), options), open(t, Bytes(language, wasm), options)
			// Enough calls for many ticks, and for the guest to collect garbage.
			for i := range 2000 {
				var line bytes.Buffer
				must(t, json.Compact(&line, vectors.Conversations[i%len(vectors.Conversations)].Message))
				want, err := plain.Call(t.Context(), line.Bytes())
				must(t, err)
				for _, m := range []*Module{cold, warm} {
					if got, err := m.Call(t.Context(), line.Bytes()); !bytes.Equal(got, want) {
						t.Fatalf("%s\nmetered: %s, %v\nunmetered: %s", &line, got, err, want)
					}
				}
			}
		})
	}
}

func TestGoGuestGetsNothingOfTheHost(t *testing.T) {
	path := filepath.Join(t.TempDir(), "guest.wasm")
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-buildmode=c-shared", "-o", path, "./testdata/goguest")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	wasm, err := os.ReadFile(path)
	must(t, err)
	m, message := open(t, Bytes("goguest", wasm), Options{}), checkMessage
	for path, want := range map[string]string{"/sleep": "1h0m0s", "/file": "refused", "/socket": "refused", "/environment": "[]"} {
		message.Target.Path = path
		if reply, err := m.Ask(t.Context(), message, nil); err != nil || reply.Result.Reason != want {
			t.Errorf("%s: %+v, %v; want %s", path, reply.Result, err, want)
		}
	}
	for path, want := range map[string]string{"/panic": "it logged: panic: on purpose", "/recurse": "nested over", "/hoard": "bytes of memory"} {
		message.Target.Path = path
		_, err := m.Ask(t.Context(), message, nil)
		wantError(t, err, want)
	}
}
