const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

export function encodeBase64(bytes: Uint8Array): string {
  const text = new Uint8Array(((bytes.length + 2) / 3) * 4).fill("=".charCodeAt(0));
  for (let i = 0, bit = 0; bit < bytes.length * 8; i++, bit += 6) {
    const at = bit / 8;
    const pair = (i32(bytes[at]) << 8) | (at + 1 < bytes.length ? i32(bytes[at + 1]) : 0);
    text[i] = BASE64.charCodeAt((pair >> (10 - (bit % 8))) & 63);
  }
  return String.UTF8.decode(text.buffer);
}

/** Reads base64 from the host, which is always well-formed. */
export function decodeBase64(text: string): Uint8Array {
  const digits = text.replaceAll("=", "");
  const bytes = new Uint8Array((digits.length * 6) / 8);
  for (let i = 0; i < bytes.length; i++) {
    const at = (i * 8) / 6;
    const pair = (BASE64.indexOf(digits.charAt(at)) << 6) | BASE64.indexOf(digits.charAt(at + 1));
    bytes[i] = pair >> (4 - ((i * 8) % 6));
  }
  return bytes;
}

/** Percent-encodes text for a query, a form or a path segment. It leaves only letters, digits and -._~ as they are. */
export function escape(text: string): string {
  return encodeURIComponent(text)
    .replaceAll("!", "%21")
    .replaceAll("'", "%27")
    .replaceAll("(", "%28")
    .replaceAll(")", "%29")
    .replaceAll("*", "%2A");
}
