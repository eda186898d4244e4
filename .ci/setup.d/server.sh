# shellcheck shell=bash
# The inbox is tested in a real browser, and the HTTP examples are run and linted.
command -v chromium >/dev/null || apt_install chromium
npm --prefix examples/http ci --ignore-scripts --no-audit --no-fund
python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
[ -x "$TOOLS/python/bin/pip" ] || python3 -m venv "$TOOLS/python"
"$TOOLS/python/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0
