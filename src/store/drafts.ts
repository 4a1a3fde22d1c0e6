import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

/** The drafts that are being written, which have this process's id and yet are not left over. */
const inProgress = new Set<string>();

/** The file that a write to `path` replaces or makes. A symlink is written through. */
export function targetOf(path: string): string {
  const existing = [path, resolve(path)].find((spelling) => existsSync(spelling));
  if (existing === undefined) return resolve(path);
  return statSync(existing).isFile() ? realpathSync.native(existing) : existing;
}

function isAnotherProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Removes the drafts of `path` that nobody is writing any more, with SQLite's files beside them. */
export function clearDrafts(path: string): void {
  const target = targetOf(path);
  const folder = dirname(target);
  if (!existsSync(folder)) return;
  for (const name of readdirSync(folder)) {
    const [, draft = '', file, pid] = /^((.*)-draft-(\d+)-[0-9a-f]{8})(-[a-z-]+)?$/.exec(name) ?? [];
    if (file !== basename(target) || inProgress.has(draft) || isAnotherProcess(Number(pid))) continue;
    rmSync(join(folder, name), { force: true });
  }
}

/** Has `write` make the file under another name, and then renames it, so that `path` is whole before and after. */
export async function writeViaDraft<Result>(path: string, write: (draft: string) => Promise<Result>): Promise<Result> {
  const target = targetOf(path);
  const draft = `${target}-draft-${process.pid}-${randomBytes(4).toString('hex')}`;
  mkdirSync(dirname(target), { recursive: true });
  clearDrafts(target);
  inProgress.add(basename(draft));
  try {
    const result = await write(draft);
    renameSync(draft, target);
    return result;
  } finally {
    inProgress.delete(basename(draft));
    clearDrafts(target);
  }
}
