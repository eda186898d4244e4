#!/usr/bin/env bash
# The linters and type checkers of the SDKs and templates that are not in Go,
# and vet for the Go files that build only for Wasm.
set -euo pipefail

GOOS=wasip1 GOARCH=wasm go vet ./sdk ./sdk/examples/...
zig fmt --check sdk/zig
npm --prefix sdk/assemblyscript run --silent check

export CARGO_TARGET_DIR=$PWD/sdk/rust/target
lint_rust() {
  cargo fmt --check --manifest-path "$1/Cargo.toml"
  cargo clippy --quiet --manifest-path "$1/Cargo.toml" --all-targets --target wasm32-unknown-unknown -- --deny warnings
}
lint_rust sdk/rust
cargo test --quiet --locked --manifest-path sdk/rust/Cargo.toml

projects=$(mktemp -d)
trap 'rm -rf "$projects"' EXIT
for language in rust assemblyscript; do
  go run ./cmd/belay plugin new --lang "$language" "$projects/$language" >/dev/null
done
lint_rust "$projects/rust"
sdk/assemblyscript/node_modules/.bin/prettier --print-width 120 --check "$projects/assemblyscript/assembly"
