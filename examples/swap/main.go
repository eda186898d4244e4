// Swap replaces Kovrex with URLhaus, and that with a module written in Rust,
// while checks are in flight. All it does to the host is rewrite belay.toml. It
// runs offline, against fakes of the vendors.
//
//	cargo build --manifest-path sdk/rust/Cargo.toml --release --target wasm32-unknown-unknown --example reputation
//	go run ./examples/swap sdk/rust/target/wasm32-unknown-unknown/release/examples/reputation.wasm
//
// Without an argument it stops after URLhaus.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"github.com/belay/belay/host"
	"github.com/belay/belay/internal/fakevendor"
)

const key = "example-key"

const config = `
store = "memory"

[authorities.heuristics]
enabled = false
[authorities.pagetype]
enabled = false

[authorities.%s]
module = %q
endpoint = %q
key_file = "key"
timeout = "30s"
calls_per_minute = 100000
`

// A provider is what the configuration names: a module and its vendor.
type provider struct {
	name, module string
	vendor       http.Handler
}

func main() {
	if err := run(context.Background(), os.Stdout, os.Args[1:]...); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, rustModule ...string) error {
	providers := []provider{
		{"kovrex", "kovrex", fakevendor.NewKovrex(key)},
		{"urlhaus", "urlhaus", fakevendor.NewURLhaus(key)},
	}
	if len(rustModule) > 0 {
		path, err := filepath.Abs(rustModule[0])
		if err != nil {
			return err
		}
		if _, err := os.Stat(path); err != nil {
			return err
		}
		providers = append(providers, provider{"reputation", path, http.HandlerFunc(scoreZero)})
	}

	home, err := os.MkdirTemp("", "belay-swap")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	if err := os.WriteFile(filepath.Join(home, "key"), []byte(key), 0o600); err != nil {
		return err
	}
	return swap(ctx, out, home, providers)
}

// scoreZero is the imaginary vendor behind the Rust example.
func scoreZero(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"score":0}`) }

func swap(ctx context.Context, out io.Writer, home string, providers []provider) error {
	var configs []string
	for _, p := range providers {
		server := httptest.NewServer(p.vendor)
		defer server.Close()
		configs = append(configs, fmt.Sprintf(config, p.name, p.module, server.URL))
	}
	write := func(text string) error { return os.WriteFile(filepath.Join(home, "belay.toml"), []byte(text), 0o600) }
	if err := write(configs[0]); err != nil {
		return err
	}

	warnings := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	h, err := host.Open(ctx, host.Options{Home: home, Logger: warnings})
	if err != nil {
		return err
	}
	defer h.Close()
	load := startLoad(ctx, h)
	defer load.stop()

	for i, p := range providers {
		if i > 0 {
			if err := write(configs[i]); err != nil {
				return err
			}
		}
		if err := load.awaitVerdictFrom(p.name, 2*time.Minute); err != nil {
			return err
		}
		fmt.Fprintln(out, "Verdicts now come from", p.name+".")
	}
	fmt.Fprintln(out, "Checks that failed meanwhile:", load.stop())
	return nil
}
