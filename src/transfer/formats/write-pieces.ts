import { createWriteStream, mkdirSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { InputError, messageOf } from '../../domain/errors.ts';
import { isDatabase, peek } from './stream-lines.ts';

async function writeFile(path: string, pieces: Iterable<string>): Promise<void> {
  if (isDatabase(peek(path)))
    throw new InputError(`${path} is a database, and was left as it is. Choose another path.`);
  const write = (target: string): Promise<void> =>
    /\.gz$/i.test(path)
      ? pipeline(pieces, createGzip(), createWriteStream(target))
      : pipeline(pieces, createWriteStream(target));
  const existing = statSync(path, { throwIfNoEntry: false });
  // A pipe or a device is written to, never replaced.
  if (existing && !existing.isFile()) return write(path);

  // Written under another name first, so that a failure never leaves half an export, or spoils the last one.
  const target = existing ? realpathSync(path) : path;
  const draft = `${target}.${process.pid}.part`;
  mkdirSync(dirname(target), { recursive: true });
  try {
    await write(draft);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Writes text as it is made: to a file, gzipped if it ends in .gz, or to a stream, which is left open. */
export async function writePieces(output: string | Writable, pieces: Iterable<string>): Promise<void> {
  try {
    await (typeof output === 'string' ? writeFile(output, pieces) : pipeline(pieces, output, { end: false }));
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    // A reader such as `head` has all that it wants.
    if (code === 'EPIPE') return;
    if (!syscall || typeof output !== 'string') throw cause;
    throw new InputError(`${output} cannot be written (${messageOf(cause)}). Choose another path.`, { cause });
  }
}
