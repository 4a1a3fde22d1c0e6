import { createRequire } from 'node:module';
import type BetterSqlite from 'better-sqlite3';
import { DamagedRecordingError, InputError, messageOf, SamefactsError } from '../domain/errors.ts';

const BINARY_FAULT = /NODE_MODULE_VERSION|bindings file|invalid ELF|mach-o|not a valid Win32|did not self-register/i;

/** Opens a database, and explains a native binary that this Node cannot load. */
export function connect(path: string, options: BetterSqlite.Options = {}): BetterSqlite.Database {
  try {
    const Database = createRequire(import.meta.url)('better-sqlite3') as typeof BetterSqlite;
    const db = new Database(path, options);
    // A stranger's schema may not call functions, and a damaged page is caught before it is read.
    db.pragma('trusted_schema = OFF');
    db.pragma('cell_size_check = ON');
    // SQLite's own default of 2 MB. The driver's 16 would fill with bodies, which are read once.
    if (options.readonly) db.pragma('cache_size = -2000');
    return db;
  } catch (error) {
    if (codeOf(error) !== 'ERR_DLOPEN_FAILED' && !BINARY_FAULT.test(messageOf(error))) throw error;
    throw new SamefactsError(
      `better-sqlite3's native binary is missing, or was built for another Node than this one (${process.version}). ` +
        'Run `npm rebuild better-sqlite3` under this Node, with install scripts allowed.',
      { cause: error },
    );
  }
}

export function codeOf(error: unknown): string {
  return String((error as { code?: unknown } | null)?.code ?? '');
}

export function damaged(path: string, what: string, cause?: unknown): DamagedRecordingError {
  return new DamagedRecordingError(
    `${path} is damaged: ${what}. Run \`samefacts verify\` on it to see how far, and restore it from a copy.`,
    { cause },
  );
}

/** SQLite's and the file system's errors in the user's terms; anything else is returned as it is. */
export function explainStorageError(error: unknown, path: string): unknown {
  const code = codeOf(error);
  const options = { cause: error };
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return damaged(path, messageOf(error), error);
  if (/^(SQLITE_FULL|SQLITE_IOERR|ENOSPC|EFBIG|EDQUOT)/.test(code)) {
    return new SamefactsError(
      `${path} could not be written (${messageOf(error)}); the disk may be full. Finished exchanges are kept: ` +
        'free some space, and run the same command to resume.',
      options,
    );
  }
  if (/^SQLITE_(BUSY|LOCKED)/.test(code)) {
    return new SamefactsError(`${path} is locked by another program. Close that, and try again.`, options);
  }
  if (/^(SQLITE_READONLY|SQLITE_CANTOPEN|SQLITE_PERM)/.test(code)) {
    return new InputError(
      `${path} cannot be opened (${messageOf(error)}). Check its permissions, or copy it to a writable folder.`,
      options,
    );
  }
  return error;
}
