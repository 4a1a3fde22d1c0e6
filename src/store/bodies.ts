import { deflateSync, inflateSync } from 'node:zlib';
import { Bag } from '../domain/bag.ts';
import { InputError } from '../domain/errors.ts';
import { sha256 } from '../domain/hash.ts';
import { NO_BODY } from '../domain/http.ts';
import { LIMITS } from '../domain/limits.ts';
import type { Connection } from './connection.ts';
import { damaged } from './sqlite.ts';

export interface BodyRow {
  hash: string;
  size: number;
  data: Buffer;
}

/** The size of a body whose bytes were left out of a published recording. Its hash stays. */
export const WITHHELD = -1;

const WORTH_COMPRESSING = 128;
const SMALLEST_CHUNK = 64;

/** The body that a row holds, or undefined where it does not match its hash. */
export function decodeBody({ hash, size, data }: BodyRow): Buffer | undefined {
  try {
    const limit = Math.min(size, LIMITS.bodyBytes);
    const options = { maxOutputLength: limit, chunkSize: Math.max(limit + 1, SMALLEST_CHUNK) };
    const body = data.length === size ? data : inflateSync(data, options);
    return body.length === size && sha256(body) === hash ? body : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Bodies by their SHA-256. They are held as in an SQLite archive (zlib, or as they are where that is no smaller), so
 * the sqlite3 shell reads them with `sqlar_uncompress(data, size)`.
 */
export class Bodies {
  /** By hash: bodies that `decodeBody` has returned already. Trials share them, so a client is given a copy. */
  readonly checked: Bag<Map<string, Buffer>> = new Bag();
  readonly #sql: Connection;
  #areWithheld: boolean | undefined;

  constructor(sql: Connection) {
    this.#sql = sql;
  }

  /** Whether the recording was published without text. Then no exchange has its bodies, so the first one tells. */
  get areWithheld(): boolean {
    const first = 'SELECT size FROM bodies WHERE hash = (SELECT response_body FROM exchanges ORDER BY id LIMIT 1)';
    this.#areWithheld ??= this.#sql.statement(first).pluck().get() === WITHHELD;
    return this.#areWithheld;
  }

  /** Whatever serves, judges or copies evidence calls this, as a withheld body reads as empty. */
  requireText(): void {
    if (!this.areWithheld) return;
    throw new InputError(
      `${this.#sql.path} was published without its documents' text, so it has no evidence to serve, export or add to. \`verify\`, \`compare\` and \`replay --stored\` work on it; for more, ask its author for the whole recording.`,
    );
  }

  /** Call it inside a write. */
  put(body: Buffer): string {
    const hash = sha256(body);
    if (this.#sql.statement('SELECT 1 FROM bodies WHERE hash = ?').get(hash)) return hash;
    const packed = body.length < WORTH_COMPRESSING ? body : deflateSync(body);
    const data = packed.length < body.length ? packed : body;
    this.#sql.statement('INSERT INTO bodies VALUES (?, ?, ?)').run(hash, body.length, data);
    return hash;
  }

  putJson(value: unknown): string {
    return this.put(Buffer.from(JSON.stringify(value)));
  }

  getJson<Parsed>(hash: string): Parsed {
    return JSON.parse(this.get(hash).toString());
  }

  /** By hash, the replies recorded as a question's evidence, up to `mostBytes` in all. A damaged one is left out. */
  soundEvidenceOf(question: string, mostBytes: number): [string, Buffer][] {
    const query = `SELECT hash, size, data FROM exchanges JOIN bodies ON hash = response_body
      WHERE question = ? AND sample = '' AND size BETWEEN 1 AND ?`;
    const found: [string, Buffer][] = [];
    let left = mostBytes;
    const rows = this.#sql.statement(query).raw().iterate(question, mostBytes) as Iterable<[string, number, Buffer]>;
    for (const [hash, size, data] of rows) {
      left -= size;
      if (left < 0) break;
      const body = decodeBody({ hash, size, data });
      if (body) found.push([hash, body]);
    }
    return found;
  }

  get(hash: string): Buffer {
    for (const bodies of this.checked.items) {
      const checked = bodies.get(hash);
      if (checked) return checked;
    }
    const row = this.#sql.statement('SELECT size, data FROM bodies WHERE hash = ?').raw().get(hash) as
      | [number, Buffer]
      | undefined;
    if (row?.[0] === WITHHELD && this.areWithheld) return NO_BODY;
    const body = row && decodeBody({ hash, size: row[0], data: row[1] });
    if (!body) throw damaged(this.#sql.path, `body ${hash.slice(0, 12)} ${row ? 'fails its hash' : 'is missing'}`);
    return body;
  }
}
