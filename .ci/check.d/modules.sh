#!/usr/bin/env bash
# The embedded modules must be exactly what their source builds to.
set -euo pipefail

go -C authorities run ./internal/generate -check
