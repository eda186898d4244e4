import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { machine } from "./machine.js";

// gateway loads the installed plugin as OpenClaw would, and returns its hooks.
async function gateway(t, config, launch) {
  const m = machine(t, config);
  m.belay(["install", "openclaw"]);
  const dir = join(m.home, ".openclaw", "extensions", "belay");
  if (launch) writeFileSync(join(dir, "launch.json"), JSON.stringify(launch));
  const { default: plugin } = await import(pathToFileURL(join(dir, "index.js")));
  const hooks = {};
  plugin.register({ on: (name, handler) => (hooks[name] = handler), logger: { warn: assert.fail, error() {} } });
  const fetch = (url, sessionKey = "main") => hooks.before_tool_call({ toolName: "web_fetch", params: { url } }, { sessionKey });
  return { ...m, hooks, fetch };
}

const login = "https://shop.example/login";

async function prompt(fetch, url) {
  assert.equal((await fetch(url)).block, true);
  return (await fetch(url)).requireApproval;
}

test("a clean URL gets no result, and code is not read as shell", async (t) => {
  const { fetch, hooks } = await gateway(t);
  assert.equal(await fetch("https://go.dev/doc/"), undefined);
  const exec = (command) => hooks.before_tool_call({ toolName: "exec", toolKind: "code_mode_exec", params: { command } }, {});
  assert.equal(await exec("const curl = (x) => x; curl(`https://a.example`)"), undefined);
  assert.equal((await exec(`await fetch("${login}")`)).block, true);
});

test("always is a grant for the host, in force for the very next call", async (t) => {
  const { fetch, lines } = await gateway(t);
  const asked = await prompt(fetch, login);
  assert.equal(asked.title, "Belay: open shop.example?");
  assert.match(asked.description, /shop\.example\/login.*30 days/);
  asked.onResolution("allow-always"); // OpenClaw does not wait for it
  assert.equal(await fetch("https://shop.example/signin"), undefined);
  assert.equal((await fetch("https://other.example/login")).block, true);
  assert.equal(lines("approvals", "--all")[0].scope, "host");
});

test("once is used up, silence is no answer, and deny stands", async (t) => {
  const { fetch } = await gateway(t);
  await (await prompt(fetch, login)).onResolution("allow-once");
  await (await fetch(login)).requireApproval.onResolution("timeout");
  await (await fetch(login)).requireApproval.onResolution("deny");
  assert.match((await fetch(login)).blockReason, /refused/);
});

test("a URL too long for the prompt is left to the inbox", async (t) => {
  const { fetch } = await gateway(t);
  const long = `${login}?${"a=b&".repeat(150)}`;
  await fetch(long);
  assert.match((await fetch(long)).blockReason, /request \w+/);
});

test("messages and search results feed provenance, and a sub-agent inherits it", async (t) => {
  const { fetch, hooks } = await gateway(t, `provenance = "strict"`);
  const ctx = { sessionKey: "main" };
  hooks.message_received({ from: "u", content: "Read https://go.dev/doc/" }, ctx);
  const details = { kind: "results", query: "https://go.dev/made-up", results: [{ url: "https://go.dev/blog/" }] };
  await hooks.after_tool_call({ toolName: "web_search", params: { query: details.query }, result: { details } }, ctx);
  assert.equal(await fetch("https://go.dev/doc/"), undefined);
  assert.equal(await fetch("https://go.dev/blog/"), undefined);
  assert.equal((await fetch("https://go.dev/made-up")).block, true);
  assert.equal((await fetch("https://go.dev/doc/", "child")).block, true);
  hooks.subagent_spawned({ childSessionKey: "child" }, { requesterSessionKey: "main" });
  assert.equal(await fetch("https://go.dev/doc/", "child"), undefined);
});

test("a belay that cannot start blocks", async (t) => {
  const { fetch } = await gateway(t, "", { command: ["/gone/belay"], timeoutMs: 1000 });
  assert.equal((await fetch("https://go.dev/doc/")).block, true);
});
