import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, posix, resolve, sep } from 'node:path';
import { inflateSync } from 'node:zlib';
import { InputError, messageOf } from '../../domain/errors.ts';
import { LIMITS, megabytes } from '../../domain/limits.ts';
import { fieldsOf } from '../../providers/fields.ts';
import { parseJsonValues } from '../../tables/text/parse-json.ts';
import { readBytes } from '../../tables/text/read-text.ts';
import type { FileStart } from './stream-lines.ts';

type Attachments = (name: string) => Buffer | undefined;

/** A HAR that came packed, and the bodies that were packed with it. */
interface Archive {
  text: string;
  attachment: Attachments;
}

const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** The files in a HAR's own folder. A HAR from someone else must not be able to name any other file on the machine. */
export function attachmentsBeside(path: string): Attachments {
  return (name) => {
    const folder = realpathSync(dirname(path));
    const file = resolve(folder, name);
    if (!existsSync(file) || !realpathSync(file).startsWith(folder + sep) || !statSync(file).isFile()) return undefined;
    if (statSync(file).size <= LIMITS.bodyBytes) return readFileSync(file);
    throw new InputError(
      `${file}: it is over the limit of ${megabytes(LIMITS.bodyBytes)} for one body. Remove its entry.`,
    );
  };
}

function unpacking<Contents>(path: string, unpack: (bytes: Buffer) => Contents): Contents {
  const bytes = readBytes(path);
  try {
    return unpack(bytes);
  } catch (cause) {
    const fault =
      cause instanceof RangeError
        ? `holds more than the limit of ${megabytes(LIMITS.fileBytes)}. Split it`
        : `is cut short or damaged (${messageOf(cause)}). Copy it again`;
    throw new InputError(`${path}: this archive ${fault}.`, { cause });
  }
}

async function unzip(path: string): Promise<Map<string, Uint8Array>> {
  const { unzipSync } = await import('fflate');
  let total = 0;
  const filter = ({ originalSize }: { originalSize: number }): boolean => {
    total += originalSize;
    if (total > LIMITS.fileBytes) throw new RangeError();
    return true;
  };
  return new Map(Object.entries(unpacking(path, (bytes) => unzipSync(bytes, { filter }))));
}

/** A Playwright trace holds the entries of a HAR, one to a line. */
function harOfTrace(logs: [string, Uint8Array][], path: string): string {
  const lines = logs.flatMap(([name, bytes]) => parseJsonValues(asBuffer(bytes).toString(), `${path}: ${name}`).values);
  const entries = lines.map(fieldsOf).flatMap(({ type, snapshot }) => (type === 'resource-snapshot' ? [snapshot] : []));
  return JSON.stringify({ log: { entries } });
}

async function readZip(path: string): Promise<Archive> {
  const files = await unzip(path);
  const named = (ending: RegExp): [string, Uint8Array][] =>
    [...files].filter(([name]) => ending.test(name) && !/(^|\/)(resources\/|\._)/.test(name));
  const [hars, logs] = [named(/\.har$/i), named(/\.network$/)];
  if (hars.length > 1) throw new InputError(`${path}: this zip holds ${hars.length} HARs. Unzip it, and import those.`);
  const [[name, bytes] = []] = hars;
  if (!bytes && logs.length === 0) {
    throw new InputError(
      `${path}: this zip holds no HAR or Playwright trace. Export a HAR from its recorder, or unzip it.`,
    );
  }
  return {
    text: bytes ? new TextDecoder().decode(bytes) : harOfTrace(logs, path),
    attachment(file) {
      const body = files.get(posix.join(posix.dirname(name ?? '.'), file));
      return body && asBuffer(body);
    },
  };
}

/** Playwright's zips, and mitmproxy's `.zhar`. Undefined for any other file. */
export async function readArchive(path: string, { text }: FileStart): Promise<Archive | undefined> {
  if (text.startsWith('PK\x03\x04')) return readZip(path);
  if (!/\.zhar$/i.test(path)) return undefined;
  const har = unpacking(path, (bytes) => inflateSync(bytes, { maxOutputLength: LIMITS.fileBytes }));
  return { text: har.toString(), attachment: attachmentsBeside(path) };
}
