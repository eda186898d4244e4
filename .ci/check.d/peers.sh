#!/usr/bin/env bash
# The OpenClaw plugin must fit OpenClaw's published types.
set -euo pipefail

peers=cmd/belay/testdata/peers
"$peers/node_modules/.bin/tsc" --project "$peers"
"$peers/node_modules/.bin/oxlint" --deny-warnings cmd/belay/internal/install/openclaw/index.js "$peers"/*.js
