// What an authority can answer.

import { Json } from "./json";

/** The verdicts. All but Safe flag the URL. */
export namespace Verdict {
  export const Safe = "safe";
  export const Unsafe = "unsafe";
  export const Unknown = "unknown";
  /** A page for people, such as a login or a checkout. */
  export const Restricted = "restricted";
}

/** An Info, a Result, a Plan or a Failure. */
export abstract class Answer {
  /** Adds this answer to a reply. */
  abstract addTo(reply: Json): Json;
}

/** What an authority says of itself. The methodology gives its sources, weights and limits. */
export class Info extends Answer {
  /** The optional operations that it answers. */
  ops: string[] = [];
  /** The ids that its restricted verdicts can carry. */
  pageTypes: string[] = [];
  /** Null for an offline authority. */
  remote: Remote | null = null;

  constructor(
    public name: string,
    public version: string,
    public methodology: string,
  ) {
    super();
  }

  addTo(reply: Json): Json {
    const remote = this.remote;
    const info = Json.object()
      .set("name", this.name)
      .set("version", this.version)
      .set("methodology", this.methodology)
      .setUnlessEmpty("ops", this.ops)
      .setUnlessEmpty("page_types", this.pageTypes);
    return reply.set("info", remote ? info.set("remote", remote.toJson()) : info);
  }
}

/** Advice to the host on calling a vendor. The user's configuration has the last word. */
export class Remote {
  endpoint: string = "";
  /** The header that carries the key, after keyPrefix. Empty if the vendor needs none. */
  keyHeader: string = "";
  keyPrefix: string = "";
  /** A name to suggest for the key's environment variable. */
  keyEnv: string = "";
  requestsPerMinute: i32 = 0;
  timeoutSeconds: f64 = 0;

  toJson(): Json {
    return Json.object()
      .setUnlessEmpty("endpoint", this.endpoint)
      .setUnlessEmpty("key_header", this.keyHeader)
      .setUnlessEmpty("key_prefix", this.keyPrefix)
      .setUnlessEmpty("key_env", this.keyEnv)
      .setUnlessEmpty("requests_per_minute", this.requestsPerMinute)
      .setUnlessEmpty("timeout_seconds", this.timeoutSeconds);
  }
}

/** A verdict and its evidence. The reason is for a person: the host never shows it to a model. */
export class Result extends Answer {
  pageType: string = "";
  /** Risk and confidence run from 0 to 1. */
  risk: f64 = 0;
  confidence: f64 = 0;
  /** Shortens the day for which a safe verdict is cached. Negative means not at all. */
  ttlSeconds: i32 = 0;
  signals: Signal[] = [];

  constructor(
    public verdict: string,
    public reason: string = "",
  ) {
    super();
  }

  addTo(reply: Json): Json {
    const signals = this.signals.map<Json>((signal: Signal): Json => signal.toJson());
    const result = Json.object()
      .set("verdict", this.verdict)
      .setUnlessEmpty("page_type", this.pageType)
      .setUnlessEmpty("reason", this.reason)
      .setUnlessEmpty("risk", this.risk)
      .setUnlessEmpty("confidence", this.confidence)
      .setUnlessEmpty("ttl_seconds", this.ttlSeconds)
      .setUnlessEmpty("signals", signals);
    return reply.set("result", result);
  }
}

/** One piece of evidence. */
export class Signal {
  name: string = "";
  /** "ok", "error" or "skipped". Empty means "ok". */
  status: string = "";
  /** How bad it looks, from 0 to 1. */
  score: f64 = 0;
  /** How much it counts. A negative weight speaks for the URL. */
  weight: f64 = 0;
  value: Json | null = null;
  detail: string = "";

  toJson(): Json {
    const value = this.value;
    const signal = Json.object()
      .set("name", this.name)
      .setUnlessEmpty("status", this.status)
      .setUnlessEmpty("score", this.score)
      .setUnlessEmpty("weight", this.weight)
      .setUnlessEmpty("detail", this.detail);
    return value ? signal.set<Json>("value", value) : signal;
  }
}

/** The pages that an authority knows on a site. */
export class Plan extends Answer {
  language: string = "";
  private readonly pages: Json[] = [];

  constructor(public found: bool) {
    super();
  }

  /** Adds a page, with what the authority expects to say of it. */
  page(pageType: string, url: string, verdict: string): Plan {
    this.pages.push(Json.object().set("type", pageType).set("url", url).set("verdict", verdict));
    return this;
  }

  addTo(reply: Json): Json {
    const plan = Json.object().set("found", this.found);
    return reply.set("plan", plan.setUnlessEmpty("language", this.language).setUnlessEmpty("pages", this.pages));
  }
}

/** Why there is no answer. */
export class Failure extends Answer {
  /** A vendor's requested wait. The host pauses the authority for that long. */
  retryAfterSeconds: f64 = 0;
  /** The fault lies with this URL, and does not count against the authority's health. */
  urlOnly: bool = false;

  constructor(public message: string) {
    super();
  }

  addTo(reply: Json): Json {
    const error = Json.object()
      .set("message", this.message)
      .setUnlessEmpty("retry_after_seconds", this.retryAfterSeconds)
      .setUnlessEmpty("url_only", this.urlOnly);
    return reply.set("error", error);
  }
}
