import { closeSync, createReadStream, openSync, readSync, statSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { PassThrough, pipeline } from 'node:stream';
import { constants, createGunzip, gunzipSync } from 'node:zlib';
import { InputError, messageOf } from '../../domain/errors.ts';
import { LIMITS, megabytes } from '../../domain/limits.ts';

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

/** The lines of a UTF-8 file of any size, as they are read. */
export async function* streamLines(path: string, { isGzip }: FileStart): AsyncGenerator<string> {
  const input = pipeline(createReadStream(path), isGzip ? createGunzip() : new PassThrough(), () => {});
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let [number, lineBytes] = [1, 0];
  // As Latin-1, because readline would hide a damaged character, and newer ones end a line at U+2028.
  input.setEncoding('latin1').on('data', (chunk: string) => {
    lineBytes += chunk.length;
    if (lineBytes > LIMITS.fileBytes)
      input.destroy(new Error(`it is over the limit of ${megabytes(LIMITS.fileBytes)}`));
  });
  try {
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      yield decoder.decode(Buffer.from(line, 'latin1'));
      [number, lineBytes] = [number + 1, 0];
    }
  } catch (cause) {
    throw new InputError(`${path}, line ${number}: ${messageOf(cause)}. Copy or export the file again.`, { cause });
  } finally {
    input.destroy();
  }
}
