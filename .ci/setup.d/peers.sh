# shellcheck shell=bash
# The TypeScript MCP client, and the published types of the harnesses. Those are
# only unpacked: installing them would run their scripts and fetch the agents.
peers=cmd/belay/testdata/peers
npm --prefix "$peers" ci --ignore-scripts --no-audit --no-fund
mkdir -p "$TOOLS/peers"
for spec in $(node -p "require('./$peers/package.json').unpack.join(' ')"); do
  archive=$TOOLS/peers/$(echo "${spec#@}" | tr '/@' '--').tgz
  [ -f "$archive" ] || npm pack --silent --pack-destination "$TOOLS/peers" "$spec"
  mkdir -p "$peers/node_modules/${spec%@*}"
  files=('*.d.ts' 'package/package.json')
  [[ $spec != *gemini* ]] || files+=('package/dist/src/tools/web-fetch.js')
  tar -xzf "$archive" -C "$peers/node_modules/${spec%@*}" --strip-components=1 --wildcards "${files[@]}"
done
