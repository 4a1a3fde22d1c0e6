import { existsSync, renameSync, rmSync } from 'node:fs';
import { InputError } from '../domain/errors.ts';
import { type Recording, withRecording } from './recording.ts';

/** Fills a recording under another name, so that a failure or a kill leaves nothing at `path`. */
export async function writeNewRecording<Result>(path: string, fill: (recording: Recording) => Result): Promise<Result> {
  const draft = `${path}-draft-${process.pid}`;
  const refuseExisting = (): void => {
    if (existsSync(path)) throw new InputError(`${path} exists already, and was left as it is. Give a new path.`);
  };
  refuseExisting();
  try {
    const result = await withRecording(draft, 'create', fill);
    // The log stays apart only where it could not be folded in, and the file is not whole without it.
    if (existsSync(`${draft}-wal`))
      throw new InputError(`${path} could not be written; the disk may be full. Free some space.`);
    refuseExisting();
    renameSync(draft, path);
    return result;
  } finally {
    for (const ending of ['', '-wal', '-shm']) rmSync(draft + ending, { force: true });
  }
}
