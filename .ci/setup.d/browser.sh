# shellcheck shell=bash
# examples/browser drives a real Chromium.
command -v chromium >/dev/null || apt_install chromium
