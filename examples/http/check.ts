// Ask belay serve before opening a URL: node check.ts URL [SECONDS_TO_WAIT].
// Before Node.js 22.18, run npx tsc first, and then dist/check.js.

interface Decision {
  url: string;
  outcome: "allow" | "block" | "ask";
  message: string;
}

/** The URL must not be opened. The message is for the model. */
class RefusedError extends Error {}

/** Returns the URL to open, or throws a RefusedError. */
async function check(url: string, waitSeconds = 0): Promise<string> {
  let decision: Decision;
  try {
    const response = await fetch(`${process.env.BELAY_SERVER?.replace(/\/$/, "")}/v1/check`, {
      method: "POST",
      headers: { Authorization: `Bearer ${process.env.BELAY_AGENT_TOKEN}`, "Content-Type": "application/json" },
      body: JSON.stringify({ url, wait_seconds: waitSeconds }),
      signal: AbortSignal.timeout(Math.ceil(waitSeconds + 30) * 1000),
    });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    decision = (await response.json()) as Decision;
  } catch (cause) {
    throw new RefusedError(`Belay could not check this URL: ${cause}`, { cause });
  }
  if (decision.outcome !== "allow") throw new RefusedError(decision.message);
  return decision.url;
}

const [url = "", wait = "0"] = process.argv.slice(2);
try {
  console.log("Open", await check(url, Number(wait)));
} catch (error) {
  if (!(error instanceof RefusedError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
