// Write a Belay authority in AssemblyScript: extend Authority, and export
//
//     export function belay_handle(): void {
//       serve(new MyAuthority());
//     }
//
// Build with "--exportStart _initialize --use abort=", as asconfig.json does, so that the module
// imports nothing but WASI.

import { Answer, Failure } from "./answer";
import { Call } from "./call";
import { Json, Kind } from "./json";
import { readLine, writeLine } from "./stdio";

export { Answer, Failure, Info, Plan, Remote, Result, Signal, Verdict } from "./answer";
export { Call, Request, Response, Target } from "./call";
export { escape } from "./encoding";
export { Json, Kind } from "./json";

/** The protocol version that this SDK speaks. */
const ABI = 1;

/** An authority. Each method may return a Failure in place of its answer. */
export abstract class Authority {
  /** Returns an Info. It runs when the module is loaded, and rejects bad settings. */
  abstract describe(settings: Json): Answer;

  /** Returns a Result: the verdict on call.target. */
  abstract check(call: Call): Answer;

  /** Returns a Plan of call.target's site. To offer it, put "plan" in the Info's ops. */
  plan(call: Call): Answer {
    return new Failure("this authority makes no plans");
  }
}

/** Returns a Failure if settings has a key besides those known, so that a misspelling stops the host from starting. */
export function unknownSetting(settings: Json, known: string[]): Failure | null {
  for (let i = 0; i < settings.keys.length; i++) {
    if (known.includes(settings.keys[i])) continue;
    const hint = known.length > 0 ? "the settings are " + known.join(", ") : "this authority has none";
    return new Failure(`unknown setting "${settings.keys[i]}": ${hint}`);
  }
  return null;
}

/** Answers the message on standard input. */
export function serve(authority: Authority): void {
  writeLine(handle(authority, readLine()));
}

/** Answers one message. */
export function handle(authority: Authority, line: string): string {
  const message = Json.parse(line);
  const call = new Call(message);
  const answer = dispatch(authority, message, call);
  const reply = Json.object().set("abi", ABI);
  // A request outranks whatever was returned: the authority has not seen the answer yet.
  if (!call.suspend(reply)) answer.addTo(reply);
  return reply.toString();
}

function dispatch(authority: Authority, message: Json, call: Call): Answer {
  if (message.kind != Kind.Object) return new Failure("unreadable message");
  const abi = message.get("abi");
  if (abi.asNumber() != ABI) return new Failure(`the host speaks protocol ${abi.toString()}, this module ${ABI}`);
  const op = message.get("op").asString();
  if (op == "describe") return authority.describe(call.settings);
  if (op == "check") return authority.check(call);
  if (op == "plan") return authority.plan(call);
  return new Failure(`unknown op "${op}"`);
}
