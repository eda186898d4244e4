#!/usr/bin/env bash
# Builds the release archives and their checksums, without cgo.
#
#   scripts/release.sh VERSION [FOLDER]
#
# It needs Go, tar and zip. TARGETS narrows the platforms.
set -euo pipefail

version=${1:?usage: scripts/release.sh VERSION [FOLDER]}
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${2:-$root/dist}"
out=$(cd "${2:-$root/dist}" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

archives=()
for target in ${TARGETS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64}; do
  os=${target%/*} arch=${target#*/}
  name=belay-$version-$os-$arch
  mkdir -p "$stage/$name/docs"
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch \
    go build -C "$root" -trimpath -ldflags "-s -w -X main.release=$version" -o "$stage/$name/" ./cmd/belay
  cp "$root"/{README.md,SECURITY.md,LICENSE} "$stage/$name"
  cp "$root"/docs/*.{md,png} "$stage/$name/docs"

  if [ "$os" = windows ]; then
    archives+=("$name.zip")
    rm -f "$out/$name.zip"
    (cd "$stage" && zip -qr "$out/$name.zip" "$name")
  else
    archives+=("$name.tar.gz")
    tar -C "$stage" -czf "$out/$name.tar.gz" "$name"
  fi
done

cd "$out"
shasum -a 256 "${archives[@]}" | tee SHA256SUMS
