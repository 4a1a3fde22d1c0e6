/** Stands for what was not kept. */
export const CUT = '[...]';

/** The end of a stream of any length, in bounded memory. */
export class OutputTail {
  /** Bytes seen, kept or not. */
  total = 0;
  readonly #keep: number;
  #chunks: Buffer[] = [];
  #held = 0;

  constructor(keep: number) {
    this.#keep = keep;
  }

  add(chunk: Buffer): void {
    this.total += chunk.length;
    this.#held += chunk.length;
    this.#chunks.push(chunk);
    if (this.#held < 2 * this.#keep) return;
    this.#chunks = [this.#bytes()];
    this.#held = this.#keep;
  }

  /** A word that was cut is left out: it might be half a key, which redaction would not know. */
  text(): string {
    const text = this.#bytes().toString();
    return this.total > this.#keep ? text.replace(/^\S*/, CUT) : text;
  }

  /** The last line that is not blank. A carriage return ends a line too, as progress bars use it. */
  lastLine(): string {
    const text = this.text().trimEnd();
    return text.slice(Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1).trim();
  }

  #bytes(): Buffer {
    return Buffer.concat(this.#chunks).subarray(-this.#keep);
  }
}
