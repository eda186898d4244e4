#!/usr/bin/env bash
# Puts known faults back, one at a time, and requires TestRandomHistories to find each.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# mutant NAME FILE SED-SCRIPT
mutant() {
  sed "$3" "$2" >"$work/mutant.go"
  if cmp -s "$2" "$work/mutant.go"; then
    echo "$1: the edit no longer applies to $2" >&2
    exit 1
  fi
  printf '{"Replace": {"%s": "%s"}}' "$PWD/$2" "$work/mutant.go" >"$work/overlay.json"
  go test -overlay "$work/overlay.json" ./host -run 'TestRandomHistories/memory' >"$work/out" 2>&1 || true
  if ! found=$(grep -m1 -o '[0-9][0-9or ]*: .*, after:' "$work/out"); then
    echo "$1: not found" >&2
    tail "$work/out" >&2
    exit 1
  fi
  echo "$1: found at $(grep -m1 -o 'seed=[0-9]*' "$work/out"), by invariant ${found#* }"
}

mutant "a flag stands only for its method and action" host/internal/rules/flags.go \
  's/if silent || c.outlasts/if silent \&\& c.askedAlike(f, i) || !silent \&\& c.outlasts/'
mutant "a yes to one failure covers every other" host/internal/rules/finding.go \
  's/ && f.Failure == g.Failure//'
mutant "a refusal covers one spelling" host/internal/rules/approval.go \
  's/a.Subject.Page == s.Page || //'
mutant "any agent can spend a one-time yes" host/internal/rules/grants.go \
  's/ && a.AskedBy(c.request.Agent)//'
