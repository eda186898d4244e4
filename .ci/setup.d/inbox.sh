# shellcheck shell=bash
# The inbox is tested in a real browser.
command -v chromium >/dev/null || apt_install chromium
