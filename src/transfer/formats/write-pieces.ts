import { chmodSync, createWriteStream, statSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createGzip } from 'node:zlib';
import { InputError, messageOf } from '../../domain/errors.ts';
import { targetOf, writeViaDraft } from '../../store/drafts.ts';
import { isDatabase, peek } from './stream-lines.ts';

async function writeFile(path: string, pieces: Iterable<string>): Promise<void> {
  const target = targetOf(path);
  if (isDatabase(peek(target)))
    throw new InputError(`${path} is a database, and was left as it is. Choose another path.`);
  const write = (file: Writable): Promise<void> =>
    /\.gz$/i.test(path) ? pipeline(pieces, createGzip(), file) : pipeline(pieces, file);
  const existing = statSync(target, { throwIfNoEntry: false });
  // A pipe or a device is written to, never replaced.
  if (existing && !existing.isFile()) return write(createWriteStream(target));
  await writeViaDraft(target, async (draft) => {
    await write(createWriteStream(draft, { mode: existing?.mode, flush: true }));
    if (existing) chmodSync(draft, existing.mode);
  });
}

/** Standard output can take every write at once, which would leave no turn in which to notice Ctrl-C. */
async function* takingTurns(pieces: Iterable<string>): AsyncGenerator<string> {
  for (const piece of pieces) yield await nextTurn(piece);
}

/**
 * Writes text as it is made: to a file, gzipped if it ends in .gz, or to a stream, which is left open. A write that
 * fails leaves the previous file whole.
 */
export async function writePieces(output: string | Writable, pieces: Iterable<string>): Promise<void> {
  try {
    if (typeof output === 'string') await writeFile(output, pieces);
    else await pipeline(takingTurns(pieces), output, { end: false });
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    // A reader such as `head` has all that it wants.
    if (code === 'EPIPE') return;
    if (!syscall || typeof output !== 'string') throw cause;
    throw new InputError(`${output} cannot be written (${messageOf(cause)}). Choose another path.`, { cause });
  }
}
