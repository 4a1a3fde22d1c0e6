import { REDACTED } from './credential-names.ts';

const REPLACEMENT = Buffer.from(REDACTED);

function spellingsOf(secret: string): string[] {
  const inJson = JSON.stringify(secret).slice(1, -1);
  const inForm = new URLSearchParams({ s: secret }).toString().slice('s='.length);
  const inUrl = encodeURIComponent(secret.toWellFormed());
  // PHP, .NET and Gson each escape one more character in JSON; Python leaves a slash in a URL, and .NET lowers its hex.
  const escaped = [inJson.replaceAll('/', '\\/'), inJson.replaceAll('+', '\\u002B'), inJson.replaceAll('=', '\\u003d')];
  const encoded = [inUrl.replaceAll('%2F', '/'), inUrl.replace(/%../g, (code) => code.toLowerCase())];
  return [secret, inJson, ...escaped, inUrl, inForm, ...encoded];
}

function replaceBytes(body: Buffer, needle: Buffer): Buffer {
  const parts: Buffer[] = [];
  let from = 0;
  for (let at = body.indexOf(needle); at >= 0; at = body.indexOf(needle, from)) {
    parts.push(body.subarray(from, at), REPLACEMENT);
    from = at + needle.length;
  }
  return parts.length === 0 ? body : Buffer.concat([...parts, body.subarray(from)]);
}

/** Removes known credentials, as they are and as JSON and URLs spell them. Everything else stays byte for byte. */
export class Scrubber {
  readonly #spellings: string[];
  readonly #needles: Buffer[];

  constructor(secrets: Iterable<string>) {
    // Longest first, so that a credential which holds another is removed whole.
    this.#spellings = [...new Set([...secrets].flatMap(spellingsOf))].sort((a, b) => b.length - a.length);
    this.#needles = this.#spellings.map((spelling) => Buffer.from(spelling));
  }

  text(text: string): string {
    return this.#spellings.reduce((scrubbed, spelling) => scrubbed.replaceAll(spelling, REDACTED), text);
  }

  /** The same buffer where there was nothing to remove. */
  bytes(body: Buffer): Buffer {
    return this.#needles.reduce(replaceBytes, body);
  }

  /** Scrubs every string in a JSON value. */
  json<Value>(value: Value): Value {
    if (this.#spellings.length === 0 || value === null) return value;
    return JSON.parse(JSON.stringify(value, (_, inner) => (typeof inner === 'string' ? this.text(inner) : inner)));
  }

  /** Scrubs a body that arrives in pieces, holding back only what could be the start of a credential. */
  stream(): { push(chunk: Buffer): Buffer; end(): Buffer } {
    let held: Buffer = Buffer.alloc(0);
    return {
      push: (chunk) => {
        const pending = held.length === 0 ? chunk : Buffer.concat([held, chunk]);
        const cut = this.#safeCut(pending);
        held = pending.subarray(cut);
        return this.bytes(pending.subarray(0, cut));
      },
      end: () => this.bytes(held),
    };
  }

  /** How much of `pending` can go out with no credential, whole or begun, lying across the cut. */
  #safeCut(pending: Buffer): number {
    let cut = pending.length;
    for (let at = cut - 1; at >= 0 && at > cut - (this.#needles[0]?.length ?? 0); at--) {
      const crosses = (needle: Buffer): boolean => {
        const length = Math.min(needle.length, pending.length - at);
        return (
          at + needle.length > cut && needle[0] === pending[at] && !needle.compare(pending, at, at + length, 0, length)
        );
      };
      if (this.#needles.some(crosses)) cut = at;
    }
    return cut;
  }
}
