#!/usr/bin/env bash
# The HTTP examples and the inbox's script.
set -euo pipefail

"$TOOLS/python/bin/ruff" check --no-cache examples/http
"$TOOLS/python/bin/ruff" format --no-cache --check examples/http
"$TOOLS/python/bin/mypy" --strict --cache-dir "$TOOLS/mypy-cache" examples/http/check.py

bin=examples/http/node_modules/.bin
script=cmd/belay/internal/inbox/static/inbox.js
"$bin/tsc" --noEmit --project examples/http
"$bin/tsc" --noEmit --strict --allowJs --checkJs --target es2022 "$script"
"$bin/oxlint" --deny-warnings examples/http/check.ts "$script"
