// AssemblyScript has no JSON of its own.

export enum Kind {
  Absent,
  Null,
  Bool,
  Number,
  String,
  Array,
  Object,
}

/** A JSON value. Reading what is not there gives an absent value, so look-ups can be chained. */
export class Json {
  /** An array's elements, or an object's values in the order of its keys. */
  readonly items: Json[] = [];
  readonly keys: string[] = [];

  /** `text` is a string's content, or the literal of a number, boolean or null. */
  constructor(
    readonly kind: Kind = Kind.Absent,
    private readonly text: string = "",
  ) {}

  /** Reads JSON text. Text that is malformed, or repeats a key, gives an absent value. */
  static parse(text: string): Json {
    return new Parser(text).document();
  }

  /** Converts a string, a boolean, a number or an array of them. */
  static from<T>(value: T): Json {
    if (value instanceof Json) return value;
    if (isString<T>()) return new Json(Kind.String, changetype<string>(value));
    if (isArray<T>()) {
      const array = new Json(Kind.Array);
      for (let i = 0; i < value.length; i++) array.items.push(Json.from(value[i]));
      return array;
    } else {
      return new Json(isBoolean<T>() ? Kind.Bool : Kind.Number, value.toString());
    }
  }

  static object(): Json {
    return new Json(Kind.Object);
  }

  /** Sets a member of an object, and returns the object. */
  set<T>(key: string, value: T): Json {
    if (!this.keys.includes(key)) this.keys.push(key);
    this.items[this.keys.indexOf(key)] = Json.from(value);
    return this;
  }

  /** Like set, but leaves out an absent value, false, zero, and an empty string or array. */
  setUnlessEmpty<T>(key: string, value: T): Json {
    const json = Json.from(value);
    const empty =
      json.kind == Kind.Absent ||
      (json.kind == Kind.Bool && !json.asBool()) ||
      (json.kind == Kind.Number && json.asNumber() == 0) ||
      (json.kind == Kind.String && json.text == "") ||
      (json.kind == Kind.Array && json.items.length == 0);
    return empty ? this : this.set(key, json);
  }

  get(key: string): Json {
    const i = this.keys.indexOf(key);
    return i < 0 ? new Json() : this.items[i];
  }

  asString(fallback: string = ""): string {
    return this.kind == Kind.String ? this.text : fallback;
  }

  asNumber(fallback: f64 = 0): f64 {
    return this.kind == Kind.Number ? parseFloat(this.text) : fallback;
  }

  asBool(fallback: bool = false): bool {
    return this.kind == Kind.Bool ? this.text == "true" : fallback;
  }

  /** Returns the value as one line of JSON. */
  toString(): string {
    if (this.kind == Kind.Absent) return "null";
    if (this.kind == Kind.String) return quote(this.text);
    if (this.kind != Kind.Array && this.kind != Kind.Object) return this.text;
    const parts = new Array<string>(this.items.length);
    for (let i = 0; i < parts.length; i++) {
      parts[i] = (this.kind == Kind.Object ? quote(this.keys[i]) + ":" : "") + this.items[i].toString();
    }
    return this.kind == Kind.Object ? `{${parts.join(",")}}` : `[${parts.join(",")}]`;
  }
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SPACE = 0x20;
const MAX_DEPTH = 100;

function isPlain(code: i32): bool {
  return code >= SPACE && code != QUOTE && code != BACKSLASH;
}

function quote(text: string): string {
  const parts = ['"'];
  let start = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (isPlain(code)) continue;
    parts.push(text.slice(start, i));
    parts.push(code < SPACE ? "\\u" + code.toString(16).padStart(4, "0") : "\\" + text.charAt(i));
    start = i + 1;
  }
  parts.push(text.slice(start) + '"');
  return parts.join("");
}

/** With no exceptions to throw, a parser that fails skips to the end and says so afterwards. */
class Parser {
  private position: i32 = 0;
  private failed: bool = false;

  constructor(private readonly text: string) {}

  document(): Json {
    const value = this.value(0);
    this.skipSpace();
    return this.failed || this.position < this.text.length ? new Json() : value;
  }

  private value(depth: i32): Json {
    if (depth > MAX_DEPTH) this.fail();
    if (this.take("{")) return this.object(depth + 1);
    if (this.take("[")) return this.array(depth + 1);
    if (this.take('"')) return new Json(Kind.String, this.string());
    if (this.take("true")) return Json.from(true);
    if (this.take("false")) return Json.from(false);
    if (this.take("null")) return new Json(Kind.Null, "null");
    return this.number();
  }

  private object(depth: i32): Json {
    const object = Json.object();
    if (this.take("}")) return object;
    const seen = new Set<string>();
    do {
      this.require('"');
      const key = this.string();
      if (seen.has(key)) this.fail();
      seen.add(key);
      this.require(":");
      object.keys.push(key);
      object.items.push(this.value(depth));
    } while (this.take(","));
    this.require("}");
    return object;
  }

  private array(depth: i32): Json {
    const array = new Json(Kind.Array);
    if (this.take("]")) return array;
    do array.items.push(this.value(depth));
    while (this.take(","));
    this.require("]");
    return array;
  }

  /** Reads what follows an opening quote. */
  private string(): string {
    const parts = [this.plain()];
    while (this.oneOf("\\")) {
      parts.push(this.escape());
      parts.push(this.plain());
    }
    if (!this.oneOf('"')) this.fail();
    return parts.length == 1 ? parts[0] : parts.join("");
  }

  private plain(): string {
    const start = this.position;
    while (isPlain(this.text.charCodeAt(this.position))) this.position++;
    return this.text.slice(start, this.position);
  }

  private escape(): string {
    const letters = '"\\/bfnrt';
    if (this.oneOf(letters)) return '"\\/\b\f\n\r\t'.charAt(letters.indexOf(this.text.charAt(this.position - 1)));
    if (!this.oneOf("u")) this.fail();
    for (let i = 0; i < 4; i++) if (!this.oneOf("0123456789abcdefABCDEF")) this.fail();
    return String.fromCharCode(i32.parse(this.text.slice(this.position - 4, this.position), 16));
  }

  private number(): Json {
    const start = this.position;
    this.oneOf("-");
    if (!this.oneOf("0")) this.digits();
    if (this.oneOf(".")) this.digits();
    if (this.oneOf("eE")) {
      this.oneOf("+-");
      this.digits();
    }
    return new Json(Kind.Number, this.text.slice(start, this.position));
  }

  private digits(): void {
    const start = this.position;
    while (this.oneOf("0123456789"));
    if (this.position == start) this.fail();
  }

  private oneOf(characters: string): bool {
    const code = this.text.charCodeAt(this.position);
    for (let i = 0; i < characters.length; i++) {
      if (characters.charCodeAt(i) != code) continue;
      this.position++;
      return true;
    }
    return false;
  }

  private skipSpace(): void {
    while (this.oneOf(" \t\r\n"));
  }

  private take(token: string): bool {
    this.skipSpace();
    if (!this.text.startsWith(token, this.position)) return false;
    this.position += token.length;
    return true;
  }

  private require(token: string): void {
    if (!this.take(token)) this.fail();
  }

  private fail(): void {
    this.failed = true;
    this.position = this.text.length;
  }
}
