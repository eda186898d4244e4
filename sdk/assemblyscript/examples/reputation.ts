// The example authority: it asks an imaginary vendor for a URL's score, and fetches the evidence
// behind a bad one.
//
//     npx asc examples/reputation.ts -o reputation.wasm

import { Answer, Authority, Call, Failure, Info, Json, Kind, Plan, Request, Result, Verdict } from "../assembly";
import { escape, serve, unknownSetting } from "../assembly";

export function belay_handle(): void {
  serve(new Reputation());
}

class Reputation extends Authority {
  describe(settings: Json): Answer {
    const unknown = unknownSetting(settings, ["max_score"]);
    if (unknown) return unknown;
    const limit = settings.get("max_score").kind;
    if (limit != Kind.Absent && limit != Kind.Number) return new Failure("max_score must be a number");

    const methodology = "Login pages are restricted. Any other URL is unsafe if the vendor scores it over max_score.";
    const info = new Info("reputation", "1.0.0", methodology);
    info.ops = ["plan"];
    info.pageTypes = ["login"];
    info.remote = { endpoint: "https://vendor.example", keyHeader: "X-Key", requestsPerMinute: 60 };
    return info;
  }

  check(call: Call): Answer {
    if (call.target.path.startsWith("/login")) {
      const login = new Result(Verdict.Restricted, call.target.url);
      login.pageType = "login";
      return login;
    }
    const response = call.send(new Request("GET", "/v1/score?url=" + escape(call.target.url)).expect(404));
    if (response.failure) return response.failure!;
    if (response.status == 404) return new Result(Verdict.Unknown);

    const body = response.json();
    const score = body.get("score").asNumber(NaN);
    if (isNaN(score)) return new Failure("the vendor sent no score");
    if (score > call.settings.get("max_score").asNumber(0.5)) return this.convict(call, score);
    const result = new Result(Verdict.Safe);
    result.risk = score;
    result.ttlSeconds = 3600;
    result.signals.push({ name: "vendor", weight: 1, value: body });
    return result;
  }

  private convict(call: Call, score: f64): Answer {
    const body = Uint8Array.wrap(String.UTF8.encode(" " + call.target.url));
    body[0] = 0xff; // the vendor's own binary format
    const evidence = call.send(new Request("POST", "/v1/evidence").header("X-Idempotency-Key", call.id).binary(body));
    if (evidence.failure) return evidence.failure!;
    const result = new Result(Verdict.Unsafe);
    result.risk = score;
    result.signals.push({ name: "evidence_bytes", value: Json.from(evidence.bytes().length) });
    return result;
  }

  plan(call: Call): Answer {
    return new Plan(true).page("login", `https://${call.target.host}/login`, Verdict.Restricted);
  }
}
