import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { InputError, messageOf } from '../../domain/errors.ts';
import { LIMITS, megabytes } from '../../domain/limits.ts';
import { decodeText } from './decode-text.ts';

const CHUNK_BYTES = 1024 * 1024;
/** Decoding spends time and memory on each line, however short. */
const MOST_LINES = 10_000_000;
const [LINE_FEED, RETURN] = Buffer.from('\n\r');

const FILE_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path.',
  ENOTDIR: 'there is no such file. Check the path.',
  EISDIR: 'this is a folder. Give the path of a file.',
  EACCES: 'permission to read it was denied. Change its permissions.',
  EBUSY: 'another program has it locked. Close it there and try again.',
};

function tooLarge(path: string): InputError {
  return new InputError(`${path}: it holds more than the limit of ${megabytes(LIMITS.fileBytes)}. Split it.`);
}

/** Counts as it reads, because a pipe has no size to check first. */
function readBounded(path: string): Buffer {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    if (size > LIMITS.fileBytes) throw tooLarge(path);
    const chunks: Buffer[] = [];
    let total = 0;
    for (;;) {
      const chunk = Buffer.allocUnsafe(total === 0 && size > 0 ? size : CHUNK_BYTES);
      const length = readSync(file, chunk);
      if (length === 0) return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
      total += length;
      if (total > LIMITS.fileBytes) throw tooLarge(path);
      chunks.push(length === chunk.length ? chunk : Buffer.from(chunk.subarray(0, length)));
    }
  } finally {
    closeSync(file);
  }
}

/** A file's bytes, unzipped if it is gzip, and never more than the limit. */
function readBytes(path: string): Buffer {
  try {
    const bytes = readBounded(path);
    return bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes, { maxOutputLength: LIMITS.fileBytes }) : bytes;
  } catch (error) {
    if (error instanceof InputError) throw error;
    const code = (error as NodeJS.ErrnoException).code ?? '';
    if (code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(path);
    const fault = code.startsWith('Z_') ? 'this gzip file is cut short or damaged. Copy it again.' : FILE_FAULTS[code];
    throw new InputError(`${path}: ${fault ?? `it cannot be read (${messageOf(error)}).`}`, { cause: error });
  }
}

function checkLines(bytes: Buffer, path: string): void {
  if (bytes.length <= MOST_LINES) return;
  let [feeds, returns] = [0, 0];
  for (let at = 0; at < bytes.length; at++) {
    if ((bytes[at] === LINE_FEED && ++feeds > MOST_LINES) || (bytes[at] === RETURN && ++returns > MOST_LINES)) {
      throw new InputError(`${path}: it has more than the limit of ${MOST_LINES} lines. Split it.`);
    }
  }
}

/** A text file in any usual encoding, with line feeds for line ends, so that it reads alike on every system. */
export function readText(path: string): string {
  const bytes = readBytes(path);
  checkLines(bytes, path);
  return decodeText(bytes, path).replace(/\r{1,2}\n|\r/g, '\n');
}
