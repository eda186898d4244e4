import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { machine } from "./machine.js";

// connect starts belay mcp, and a site that is flagged for being on this machine.
async function connect(t, answer) {
  const site = createServer((req, res) => {
    res.writeHead(req.url === "/" ? 200 : 404, { "content-type": "text/html" }).end("<h1>Hello</h1>");
  }).listen(0, "127.0.0.1");
  await once(site, "listening");
  const client = new Client({ name: "test", version: "1" }, { capabilities: answer ? { elicitation: {} } : {} });
  t.after(() => Promise.all([client.close(), site.close()]));
  if (answer) client.setRequestHandler(ElicitRequestSchema, answer);
  const m = machine(t);
  await client.connect(new StdioClientTransport({ command: "belay", args: ["mcp"], env: m.env }));
  const fetch = async () => {
    const result = await client.callTool({ name: "fetch", arguments: { url: `http://127.0.0.1:${site.address().port}/` } });
    return `${result.isError ? "error" : "ok"}: ${result.content[0].text}`;
  };
  return { ...m, client, fetch };
}

test("with elicitation, the user is asked on the second attempt", async (t) => {
  const { fetch } = await connect(t, ({ params }) => {
    assert.match(params.message, /127\.0\.0\.1/);
    return { action: "accept", content: { answer: "Open it once" } };
  });
  assert.match(await fetch(), /^error: Belay blocked/);
  assert.match(await fetch(), /^ok: Contents of .*\n# Hello$/);
});

test("without it, the result names the request, and a yes works on the retry", async (t) => {
  const { client, fetch, belay } = await connect(t);
  assert.deepEqual((await client.listTools()).tools.map((tool) => tool.name), ["check_url", "fetch"]);
  await fetch();
  belay(["approve", (await fetch()).match(/^error: .*request (\w+)/)[1]]);
  assert.match(await fetch(), /^ok: /);
  const checked = await client.callTool({ name: "check_url", arguments: { url: "https://go.dev/doc/" } });
  assert.equal(checked.structuredContent.outcome, "allow");
});
