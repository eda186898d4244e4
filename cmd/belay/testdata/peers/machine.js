import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

// machine gives a test its own home folder, and a way to run belay in it.
export function machine(t, config = "") {
  const home = mkdtempSync(join(tmpdir(), "belay-"));
  t.after(() => rmSync(home, { recursive: true }));
  const { PATH, BELAY_CACHE, GORACE } = process.env;
  const env = { PATH, BELAY_CACHE, GORACE, HOME: home, BELAY_HOME: join(home, "belay") };
  const belay = (args, input) => spawnSync("belay", args, { env, input, encoding: "utf8" }).stdout;
  execFileSync("belay", ["init"], { env });
  writeFileSync(join(env.BELAY_HOME, "belay.toml"), config);
  const lines = (...args) => belay([...args, "--json"]).split("\n").filter(Boolean).map((line) => JSON.parse(line));
  return { home, env, belay, lines };
}
