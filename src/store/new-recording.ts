import { existsSync, realpathSync } from 'node:fs';
import { InputError } from '../domain/errors.ts';
import { clearDrafts, targetOf, writeViaDraft } from './drafts.ts';
import { Recording, withRecording } from './recording.ts';
import { codeOf } from './sqlite.ts';
import { tryWriterLock } from './writer-lock.ts';

/** Fills a recording under another name, so that a failure or a kill leaves nothing at `path`. */
export async function writeNewRecording<Result>(
  path: string,
  fill: (recording: Recording) => Result | Promise<Result>,
): Promise<Result> {
  const refuseExisting = (): void => {
    if (existsSync(targetOf(path)))
      throw new InputError(`${path} exists already, and was left as it is. Give a new path.`);
  };
  const fullDisk = (cause?: unknown): InputError =>
    new InputError(`${path} could not be written; the disk may be full. Free some space.`, { cause });
  refuseExisting();
  return writeViaDraft(path, async (draft) => {
    const result = await withRecording(draft, 'create', fill).catch((error: Error) => {
      throw /^SQLITE_(FULL|IOERR)/.test(codeOf(error.cause)) ? fullDisk(error) : error;
    });
    // The log stays apart only where it could not be folded in, and the file is not whole without it.
    if (existsSync(`${draft}-wal`)) throw fullDisk();
    refuseExisting();
    return result;
  });
}

/** Clears what a stopped writer left beside `path`: its drafts, its lock and its log. */
export function clearLeftovers(path: string): void {
  clearDrafts(path);
  if (!existsSync(path)) return;
  const file = realpathSync(path);
  const unlock = existsSync(`${file}-lock`) && tryWriterLock(file);
  if (!unlock) return;
  unlock();
  // Opening a recording folds its log back in.
  new Recording(path, 'read').close();
}
