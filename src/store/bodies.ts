import { deflateSync, inflateSync } from 'node:zlib';
import { sha256 } from '../domain/hash.ts';
import { LIMITS } from '../domain/limits.ts';
import type { Connection } from './connection.ts';
import { damaged } from './sqlite.ts';

export interface BodyRow {
  hash: string;
  size: number;
  data: Buffer;
}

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
  readonly #sql: Connection;

  constructor(sql: Connection) {
    this.#sql = sql;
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

  get(hash: string): Buffer {
    const row = this.#sql.statement('SELECT size, data FROM bodies WHERE hash = ?').raw().get(hash) as
      | [number, Buffer]
      | undefined;
    const body = row && decodeBody({ hash, size: row[0], data: row[1] });
    if (!body) throw damaged(this.#sql.path, `body ${hash.slice(0, 12)} ${row ? 'fails its hash' : 'is missing'}`);
    return body;
  }
}
