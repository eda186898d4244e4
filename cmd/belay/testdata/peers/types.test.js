// Sends events to belay, and has tsc hold the events, the replies and the installed
// settings against the types that the harnesses publish.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { machine } from "./machine.js";

const here = import.meta.dirname;

function typeCheck(t, imports, claims) {
  const file = join(here, "node_modules", `claims-${process.pid}.mts`);
  t.after(() => rmSync(file));
  // Plain turns a string enum into the strings that JSON holds.
  const plain = "type Plain<T> = T extends string ? `${T}` : T extends object ? { [K in keyof T]: Plain<T[K]> } : T;";
  const lines = claims.map(([type, value]) => `(${JSON.stringify(value)}) satisfies ${type};`);
  // A type that failed to load would be any, and accept everything.
  const controls = [...new Set(claims.map(([type]) => `// @ts-expect-error\n(1) satisfies ${type};`))];
  writeFileSync(file, [...imports, plain, ...lines, ...controls].join("\n"));
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022"];
  const tsc = spawnSync(join(here, "node_modules/.bin/tsc"), [...flags, file], { cwd: here, encoding: "utf8" });
  assert.equal(tsc.status, 0, tsc.stdout);
}

// harness returns a function that sends an event, and notes the types to check.
function harness(m, name, base, replyType, claims) {
  return (type, fields) => {
    const event = { ...base(), ...fields };
    const reply = JSON.parse(m.belay(["hook", name], JSON.stringify(event)) || "{}");
    claims.push([type, event], [replyType, reply]);
    return reply;
  };
}

const session = { session_id: "s", transcript_path: "/t", cwd: "/project" };

test("Claude Code", (t) => {
  const m = machine(t, `provenance = "strict"`);
  const claims = [];
  const send = harness(m, "claude", () => ({ ...session, permission_mode: "default" }), "C.SyncHookJSONOutput", claims);
  let calls = 0;
  const call = (name, input) => {
    claims.push([`T.${name}Input`, input]);
    return { tool_name: name, tool_input: input, tool_use_id: `call${calls++}` };
  };
  const before = (name, input) =>
    send("C.PreToolUseHookInput", { hook_event_name: "PreToolUse", ...call(name, input) }).hookSpecificOutput?.permissionDecision;
  const after = (name, input, tool_response) => {
    claims.push([`T.${name}Output`, tool_response]);
    send("C.PostToolUseHookInput", { hook_event_name: "PostToolUse", ...call(name, input), tool_response });
  };
  const say = (prompt, source) => send("C.UserPromptSubmitHookInput", { hook_event_name: "UserPromptSubmit", prompt, source });
  const fetch = (url) => before("WebFetch", { url, prompt: "Sum it up" });

  say("See https://go.dev/doc/ and https://shop.example/login", "user");
  say("See https://go.dev/relayed", "system");
  const results = [{ tool_use_id: "x", content: [{ title: "Blog", url: "https://go.dev/blog/" }] }, "See https://go.dev/digest"];
  after("WebSearch", { query: "go" }, { query: "go", results, durationSeconds: 1 });
  const moved = { bytes: 1, code: 301, codeText: "Moved", durationMs: 1, url: "https://go.dev/doc/" };
  after("WebFetch", { url: moved.url, prompt: "Sum it up" }, { ...moved, result: "REDIRECT DETECTED\nRedirect URL: https://pkg.go.dev/std\nStatus: 301" });

  for (const url of ["https://go.dev/doc/", "https://go.dev/blog/", "https://pkg.go.dev/std"]) assert.equal(fetch(url), undefined, url);
  for (const url of ["https://go.dev/relayed", "https://go.dev/digest"]) assert.equal(fetch(url), "deny", url);
  assert.equal(before("Bash", { command: "curl https://shop.example/login" }), "deny");
  assert.equal(fetch("https://shop.example/login"), "ask");

  m.belay(["install", "claude"]);
  claims.push([`NonNullable<C.Settings["hooks"]>`, JSON.parse(readFileSync(join(m.home, ".claude/settings.json"))).hooks]);
  const sdk = "./@anthropic-ai/claude-agent-sdk";
  typeCheck(t, [`import type * as C from "${sdk}/sdk.js";`, `import type * as T from "${sdk}/sdk-tools.js";`], claims);
});

test("Gemini CLI", (t) => {
  const m = machine(t, `provenance = "strict"`);
  const claims = [];
  const send = harness(m, "gemini", () => ({ ...session, timestamp: new Date().toISOString() }), "G.HookOutput", claims);
  const fetch = (url) => send("G.BeforeToolInput", { hook_event_name: "BeforeTool", tool_name: "web_fetch", tool_input: { prompt: `Read ${url}` } });

  send("G.BeforeAgentInput", { hook_event_name: "BeforeAgent", prompt: "See https://go.dev/doc/" });
  const llmContent = `Web search results for "go":\n\nSee https://go.dev/digest\n\nSources:\n[1] Blog (Go) (https://go.dev/blog/)`;
  send("G.AfterToolInput", { hook_event_name: "AfterTool", tool_name: "google_web_search", tool_input: { query: "go" }, tool_response: { llmContent } });
  assert.deepEqual(fetch("https://go.dev/doc/"), {});
  assert.deepEqual(fetch("https://go.dev/blog/"), {});
  assert.equal(fetch("https://go.dev/digest").decision, "deny");

  m.belay(["install", "gemini"]);
  const { hooks } = JSON.parse(readFileSync(join(m.home, ".gemini/settings.json")));
  claims.push(["{ [E in `${G.HookEventName}`]?: Plain<G.HookDefinition>[] } & object", hooks]);
  typeCheck(t, [`import type * as G from "./@google/gemini-cli-core/dist/src/hooks/types.js";`], claims);
});

test("Gemini CLI's web_fetch finds the same URLs in a prompt", async (t) => {
  // The module needs the whole of Gemini CLI, but this function needs nothing.
  const source = readFileSync(join(here, "node_modules/@google/gemini-cli-core/dist/src/tools/web-fetch.js"), "utf8");
  const [parser] = source.match(/^export function parsePrompt[^]*?^}/m);
  const { parsePrompt } = await import(`data:text/javascript,${encodeURIComponent(parser)}`);
  const prompt = [
    "https://a.example/x, (https://b.example) HTTP://C.example/Y. ftp://d.example e.example https://f.example/a\u00a0https://g.example",
    "https://h.example/a\u0085b\u2028https://i.example/'q' [j](https://j.example) https://k.example\\l https:// \u0001https://m.example",
    "https:n.example/?u=x://y https://p.example/\u200bq httpx://r.example http://0x7f.1/",
  ].join("\n");

  const m = machine(t);
  m.belay(["hook", "gemini"], JSON.stringify({ hook_event_name: "BeforeTool", tool_name: "web_fetch", tool_input: { prompt } }));
  assert.deepEqual(m.lines("log").map((event) => event.url).sort(), parsePrompt(prompt).validUrls.sort());
});
