// Passes OpenClaw's events to `belay hook openclaw`, which makes every decision.

import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";

/** @typedef {import("openclaw/plugin-sdk/plugin-entry").OpenClawPluginApi} Api */
/** @typedef {{ command: [string, ...string[]], timeoutMs: number }} Launch */
/**
 * @typedef {object} Reply
 * @property {boolean} [block]
 * @property {string} [blockReason]
 * @property {{ title: string, description: string, severity: "warning" }} [requireApproval]
 * @property {unknown} [questions] What to send back with the person's answer.
 */

/** Longer than the hook's own limit, so that our message is the one that the model gets. */
const GRACE_MS = 5000;

/**
 * @param {Launch} launch
 * @param {object} message
 * @returns {Promise<Reply>}
 */
async function runHook({ command: [program, ...args], timeoutMs }, message) {
  const input = JSON.stringify(message);
  /** @type {string} */
  const output = await new Promise((resolve, reject) => {
    const child = execFile(program, args, { timeout: timeoutMs, windowsHide: true }, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    );
    child.stdin?.on("error", reject).end(input);
  });
  return JSON.parse(output);
}

/** @param {Api} api */
function register(api) {
  /** @type {Launch} */
  const launch = JSON.parse(readFileSync(new URL("launch.json", import.meta.url), "utf8"));

  // OpenClaw does not wait for what it only reports, but the next check depends on it.
  /** @type {Set<Promise<void>>} */
  const reports = new Set();

  /** @type {(hook: string, event: object, ctx: object) => Promise<void>} */
  const report = (hook, event, ctx) => {
    const done = runHook(launch, { hook, event, ctx })
      .then(undefined, (error) => api.logger.warn(`belay: ${hook}: ${error}`))
      .then(() => void reports.delete(done));
    reports.add(done);
    return done;
  };

  api.on(
    "before_tool_call",
    async (event, { sessionKey }) => {
      try {
        await Promise.all(reports);
        const { questions, requireApproval, ...result } = await runHook(launch, {
          hook: "before_tool_call",
          event,
          ctx: { sessionKey },
        });
        if (!requireApproval) return result.block ? result : undefined;
        /** @param {string} decision */
        const onResolution = (decision) => report("approval_resolved", { decision, questions }, { sessionKey });
        return { requireApproval: { ...requireApproval, onResolution } };
      } catch (error) {
        api.logger.error(`belay: ${error}`);
        return { block: true, blockReason: "Belay could not check this call. Tell the user, who can run belay doctor." };
      }
    },
    // First, because OpenClaw shows only the first plugin's prompt.
    { priority: 1000, timeoutMs: launch.timeoutMs + GRACE_MS },
  );

  api.on("after_tool_call", (event, { sessionKey }) => report("after_tool_call", event, { sessionKey }));
  api.on("message_received", ({ content, sessionKey }, ctx) =>
    report("message_received", { content }, { sessionKey: ctx.sessionKey ?? sessionKey }),
  );
  api.on("subagent_spawned", ({ childSessionKey }, { requesterSessionKey }) =>
    report("subagent_spawned", { childSessionKey }, { requesterSessionKey }),
  );
}

/** @type {import("openclaw/plugin-sdk/plugin-entry").OpenClawPluginDefinition} */
const plugin = { id: "belay", name: "Belay", description: "Checks each URL before the agent opens it.", register };
export default plugin;
