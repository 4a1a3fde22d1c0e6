import { closeSync, createReadStream, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip, gunzipSync } from 'node:zlib';
import { InputError, messageOf } from '../../domain/errors.ts';
import { LIMITS, megabytes } from '../../domain/limits.ts';
import { decodeText } from './decode-text.ts';

const CHUNK_BYTES = 1024 * 1024;
/** Decoding spends time and memory on each line, however short. */
const MOST_LINES = 10_000_000;
const [LINE_FEED, RETURN] = [0x0a, 0x0d];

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

function fileFault(error: unknown, path: string): InputError {
  if (error instanceof InputError) return error;
  const code = (error as NodeJS.ErrnoException).code ?? '';
  if (code === 'ERR_BUFFER_TOO_LARGE') return tooLarge(path);
  const fault = code.startsWith('Z_') ? 'this gzip file is cut short or damaged. Copy it again.' : FILE_FAULTS[code];
  return new InputError(`${path}: ${fault ?? `it cannot be read (${messageOf(error)}).`}`, { cause: error });
}

/** Takes a text's bytes piece by piece, and throws once they pass a limit. */
function limitCheck(path: string): (bytes: Buffer) => void {
  let [size, feeds, returns] = [0, 0, 0];
  return (bytes) => {
    size += bytes.length;
    if (size > LIMITS.fileBytes) throw tooLarge(path);
    for (let at = bytes.indexOf(LINE_FEED); at >= 0 && feeds <= MOST_LINES; at = bytes.indexOf(LINE_FEED, at + 1))
      feeds++;
    for (let at = bytes.indexOf(RETURN); at >= 0 && returns <= MOST_LINES; at = bytes.indexOf(RETURN, at + 1))
      returns++;
    if (Math.max(feeds, returns) <= MOST_LINES) return;
    throw new InputError(`${path}: it has more than the limit of ${MOST_LINES} lines. Split it.`);
  };
}

function textOf(stored: Buffer, path: string): string {
  const isGzip = stored[0] === 0x1f && stored[1] === 0x8b;
  const bytes = isGzip ? gunzipSync(stored, { maxOutputLength: LIMITS.fileBytes }) : stored;
  if (bytes.length > MOST_LINES) limitCheck(path)(bytes);
  return decodeText(bytes, path).replace(/\r{1,2}\n|\r/g, '\n');
}

export function readBytes(path: string): Buffer {
  try {
    return readBounded(path);
  } catch (error) {
    throw fileFault(error, path);
  }
}

/** A text file in any usual encoding, gzipped or not, with line feeds for line ends, so that it reads alike on every system. */
export function readText(path: string): string {
  try {
    return textOf(readBounded(path), path);
  } catch (error) {
    throw fileFault(error, path);
  }
}

/** `readText` for data. Gzip is first unpacked only to be measured, so that refusing too much of it takes no memory. */
export async function readLargeText(path: string): Promise<string> {
  try {
    const piped = statSync(path).isFile() ? undefined : readBounded(path);
    const check = limitCheck(path);
    const unzipped: AsyncIterable<Buffer> = pipeline(
      piped ? [piped] : createReadStream(path),
      createGunzip(),
      () => {},
    );
    try {
      for await (const bytes of unzipped) check(bytes);
    } catch (error) {
      // Any other error means that it is not gzip, or is a fault that reading will name.
      if (error instanceof InputError) throw error;
    }
    return textOf(piped ?? readBounded(path), path);
  } catch (error) {
    throw fileFault(error, path);
  }
}
