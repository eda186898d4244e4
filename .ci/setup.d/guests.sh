#!/usr/bin/env bash
# Compilers for the authorities that are not written in Go.

conda_install() {
  local prefix="$TOOLS/$1" program="$2"
  shift 2
  [[ -x "$prefix/bin/$program" ]] || micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@"
  # Link only what is needed: an environment's bin also shadows system tools.
  for tool in cargo cargo-clippy cargo-fmt clippy-driver rustc rustdoc rustfmt zig; do
    if [[ -x "$prefix/bin/$tool" ]]; then
      ln -sf "$prefix/bin/$tool" "$TOOLS/guest-bin/$tool"
    fi
  done
}

mkdir -p "$TOOLS/guest-bin"
conda_install rust-1.96.0 cargo rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
conda_install zig-0.15.2 zig zig=0.15.2
export PATH="$TOOLS/guest-bin:$PATH"

npm --prefix sdk/assemblyscript ci --no-audit --no-fund
cargo fetch --locked --manifest-path sdk/rust/Cargo.toml
