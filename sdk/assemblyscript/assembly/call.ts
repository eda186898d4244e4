// A question to an authority, and its requests to a vendor.

import { Failure } from "./answer";
import { decodeBase64, encodeBase64 } from "./encoding";
import { Json } from "./json";

/** The URL in question, already parsed as a browser would. */
export class Target {
  readonly url: string;
  readonly scheme: string;
  /** Lower-case ASCII, with no port, brackets or final dot. */
  readonly host: string;
  /** The host as a person reads it. Empty unless it has Punycode labels. */
  readonly unicodeHost: string;
  /** Empty for the scheme's default. */
  readonly port: string;
  /** The registrable domain by the Public Suffix List, or the host where there is none. */
  readonly site: string;
  readonly path: string;
  readonly query: string;
  /** Fragment and userinfo reach offline authorities only. */
  readonly fragment: string;
  readonly userinfo: string;
  readonly method: string;
  readonly action: string;

  constructor(target: Json) {
    this.url = target.get("url").asString();
    this.scheme = target.get("scheme").asString();
    this.host = target.get("host").asString();
    this.unicodeHost = target.get("unicode_host").asString();
    this.port = target.get("port").asString();
    this.site = target.get("site").asString();
    this.path = target.get("path").asString();
    this.query = target.get("query").asString();
    this.fragment = target.get("fragment").asString();
    this.userinfo = target.get("userinfo").asString();
    this.method = target.get("method").asString();
    this.action = target.get("action").asString();
  }
}

/** An HTTP call for the host to make. The host adds the endpoint and the key. */
export class Request {
  readonly json: Json = Json.object();
  readonly expected: i32[] = [];
  private readonly headers: Json = Json.object();

  /** The path begins with one slash and may carry a query: see escape. */
  constructor(method: string, path: string) {
    this.json.set("method", method).set("path", path);
  }

  header(name: string, value: string): Request {
    this.json.set("headers", this.headers.set(name, value));
    return this;
  }

  body(text: string): Request {
    this.json.set("body", text);
    return this;
  }

  binary(bytes: Uint8Array): Request {
    this.json.set("body_base64", encodeBase64(bytes));
    return this;
  }

  /** Makes a status besides 2xx an answer, such as a 404 that means "never seen". */
  expect(status: i32): Request {
    this.expected.push(status);
    this.json.set("expect", this.expected);
    return this;
  }
}

/** The vendor's answer to a Request. */
export class Response {
  /** Set unless the status is 2xx or an expected one. Return it, or a Failure of your own. */
  failure: Failure | null = null;

  constructor(private readonly wire: Json) {}

  get status(): i32 {
    return i32(this.wire.get("status").asNumber());
  }

  /** The body if it is valid UTF-8, else empty. */
  get body(): string {
    return this.wire.get("body").asString();
  }

  header(name: string): string {
    return this.wire.get("headers").get(name.toLowerCase()).asString();
  }

  json(): Json {
    return Json.parse(this.body);
  }

  /** The body, text or binary. */
  bytes(): Uint8Array {
    const binary = this.wire.get("body_base64").asString();
    return binary == "" ? Uint8Array.wrap(String.UTF8.encode(this.body)) : decodeBase64(binary);
  }
}

/** One question to an authority. */
export class Call {
  readonly target: Target;
  /** These have passed describe. */
  readonly settings: Json;
  /** Random, and the same throughout one check. It suits an idempotency key. */
  readonly id: string;
  /** When the check began, in Unix seconds. */
  readonly time: i64;

  private readonly responses: Json[]; // of all rounds so far
  private readonly pending: Json[] = [];
  private used: i32 = 0;

  constructor(message: Json) {
    this.target = new Target(message.get("target"));
    this.settings = message.get("settings");
    this.id = message.get("id").asString();
    this.time = i64(message.get("time").asNumber());
    this.responses = Json.parse(message.get("state").asString()).items.concat(message.get("responses").items);
  }

  /**
   * Sends a request to the vendor. Check the response's failure before anything else.
   *
   * A module never waits. The first time, the response is only a failure to return; the host makes
   * the request and runs your method again from the top, and now the response is the vendor's. So
   * the method must make the same requests, in the same order, each time.
   */
  send(request: Request): Response {
    const answered = this.used < this.responses.length;
    if (!answered) this.pending.push(request.json);
    const response = new Response(answered ? this.responses[this.used++] : new Json());
    if (response.status / 100 != 2 && !request.expected.includes(response.status)) {
      const failure = new Failure(`the vendor answered HTTP ${response.status}`);
      failure.retryAfterSeconds = Json.parse(response.header("retry-after")).asNumber();
      response.failure = failure;
    }
    return response;
  }

  /** Adds the pending requests to a reply, and reports whether there were any. */
  suspend(reply: Json): bool {
    if (this.pending.length == 0) return false;
    reply.set("requests", this.pending).set("state", Json.from(this.responses).toString());
    return true;
  }
}
