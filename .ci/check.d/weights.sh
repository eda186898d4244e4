#!/usr/bin/env bash
# The heuristics' tables must be exactly what the trainer makes of the data.
set -euo pipefail

if [[ ! -d ../shared/data ]]; then
  echo "skipped: the training data is not in ../shared/data"
  exit 0
fi

made=$(mktemp -d)
trap 'rm -r "$made"' EXIT
go run ./authorities/heuristics/internal/train -out "$made"
for table in "$made"/*.bin; do
  cmp "$table" "authorities/heuristics/internal/risk/$(basename "$table")"
done
