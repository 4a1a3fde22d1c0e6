import { closeSync, createReadStream, openSync, readSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { constants, createGunzip, gunzipSync } from 'node:zlib';
import { InputError, messageOf } from '../../domain/errors.ts';
import { LIMITS, megabytes } from '../../domain/limits.ts';

const LINE_FEED = 0x0a;
const PEEK_BYTES = 4096;

export interface FileStart {
  text: string;
  isGzip: boolean;
}

/** How a file begins. Undefined for a pipe, which can be read only once, and for a file that cannot be read. */
export function peek(path: string): FileStart | undefined {
  try {
    if (!statSync(path).isFile()) return undefined;
    const [file, buffer] = [openSync(path, 'r'), Buffer.alloc(PEEK_BYTES)];
    const bytes = buffer.subarray(0, readSync(file, buffer));
    closeSync(file);
    const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
    return { isGzip, text: (isGzip ? gunzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH }) : bytes).toString() };
  } catch {
    return undefined;
  }
}

export function isDatabase(start: FileStart | undefined): boolean {
  return start?.text.startsWith('SQLite format 3\0') ?? false;
}

/** The lines of a UTF-8 file of any size, holding one in memory at a time. */
export async function* streamLines(path: string, { isGzip }: FileStart): AsyncGenerator<string> {
  const file = createReadStream(path);
  const chunks: AsyncIterable<Buffer> = isGzip ? pipeline(file, createGunzip(), () => {}) : file;
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let [pending, pendingBytes, number] = [[] as Buffer[], 0, 1];
  try {
    for await (const chunk of chunks) {
      let start = 0;
      for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
        yield decoder.decode(Buffer.concat([...pending, chunk.subarray(start, end)]));
        [pending, pendingBytes, start, number] = [[], 0, end + 1, number + 1];
      }
      pending.push(chunk.subarray(start));
      pendingBytes += chunk.length - start;
      if (pendingBytes > LIMITS.fileBytes) throw new Error(`it is over the limit of ${megabytes(LIMITS.fileBytes)}`);
    }
    if (pendingBytes > 0) yield decoder.decode(Buffer.concat(pending));
  } catch (cause) {
    throw new InputError(`${path}, line ${number}: ${messageOf(cause)}. Copy or export the file again.`, { cause });
  }
}
