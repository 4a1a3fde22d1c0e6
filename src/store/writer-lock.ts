import { rmSync, statSync } from 'node:fs';
import { codeOf, connect } from './sqlite.ts';

const inodeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;

/**
 * Takes a recording's writer lock and returns its undo, or undefined when another writer has it. The lock is an open
 * transaction on an empty file beside the recording, so the system frees it when its holder is killed.
 */
export function tryWriterLock(recording: string, timeout = 0): (() => void) | undefined {
  const path = `${recording}-lock`;
  for (;;) {
    const before = inodeOf(path);
    let lock: ReturnType<typeof connect> | undefined;
    try {
      lock = connect(path, { timeout });
      lock.pragma('journal_mode = MEMORY');
      lock.exec('BEGIN EXCLUSIVE');
    } catch (error) {
      lock?.close();
      if (codeOf(error).startsWith('SQLITE_BUSY')) return undefined;
      throw error;
    }
    // The last holder removes the file as it leaves; a lock on a removed file would keep nobody out.
    if (before !== undefined && before === inodeOf(path)) {
      return () => {
        if (process.platform !== 'win32') rmSync(path, { force: true });
        lock.close();
        if (process.platform === 'win32') rmSync(path, { force: true });
      };
    }
    lock.close();
  }
}
