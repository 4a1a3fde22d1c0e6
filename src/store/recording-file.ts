import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import type { Database } from 'better-sqlite3';
import { InputError, messageOf, SamefactsError } from '../domain/errors.ts';
import { APPLICATION_ID, FORMAT_VERSION, formatOf, migrate, standInForAddedTables } from './migrations.ts';
import { codeOf, connect, damaged } from './sqlite.ts';
import { tryWriterLock } from './writer-lock.ts';

export interface OpenFile {
  db: Database;
  close(state: { isUnchanged: boolean }): void;
}

const SQLITE_MAGIC = 'SQLite format 3\0';
const HEADER = { bytes: 100, writeVersion: 18, applicationId: 68, counters: [24, 92, 96] };
const WAL_VERSION = 2;
/** A service that captures holds the lock for a moment every few seconds. */
const LONGEST_WAIT_MS = 1000;

/** Reads the header without SQLite, so that somebody else's database is refused untouched. */
function readHeader(path: string): Buffer {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new InputError(`No recording at ${path}. Check the path, or make one with \`samefacts record\`.`);
  const foreign = (what: string): InputError =>
    new InputError(`${path} is not a samefacts recording: it is ${what}. It was left as it is; give another path.`);
  if (!stats.isFile()) throw foreign('not a file');

  const header = Buffer.alloc(HEADER.bytes);
  const file = openSync(path, 'r');
  readSync(file, header, 0, header.length, 0);
  closeSync(file);
  const isSqlite = header.toString('latin1', 0, SQLITE_MAGIC.length) === SQLITE_MAGIC;
  if (header.readUInt32BE(HEADER.applicationId) === APPLICATION_ID) {
    if (!isSqlite) throw damaged(path, 'its header is not an SQLite header');
    return header;
  }
  if (header.toString('latin1').startsWith('version https://git-lfs')) {
    throw new InputError(`${path} is a Git LFS pointer, not the recording. Run \`git lfs pull\`.`);
  }
  throw foreign(stats.size === 0 ? 'empty' : isSqlite ? "another program's database" : 'not an SQLite file');
}

function schemaOf(db: Database): Map<string, string> {
  const rows = db.prepare("SELECT name, sql FROM sqlite_schema WHERE sql NOT NULL AND name NOT GLOB 'sqlite_stat?'");
  return new Map(rows.raw().all() as [string, string][]);
}

/** Only our own schema is accepted, so no trigger, view or virtual table of a stranger's ever runs. */
function checkFormat(db: Database, path: string): void {
  const format = formatOf(db);
  if (format > FORMAT_VERSION) {
    throw new InputError(
      `${path} is in format ${format}, and this samefacts reads up to format ${FORMAT_VERSION}. Upgrade samefacts.`,
    );
  }
  if (format < 1) throw damaged(path, `it claims format ${format}, which never existed`);
  const model = connect(':memory:');
  migrate(model, format);
  const [expected, found] = [schemaOf(model), schemaOf(db)];
  model.close();
  const odd = [...found.keys(), ...expected.keys()].find((name) => expected.get(name) !== found.get(name));
  if (odd !== undefined) throw damaged(path, `${JSON.stringify(odd)} in its schema is not as format ${format} has it`);
}

function connectChecked(path: string, readonly: boolean): Database {
  const db = connect(path, { readonly, fileMustExist: true });
  try {
    checkFormat(db, path);
    return db;
  } catch (error) {
    db.close();
    throw codeOf(error) === 'SQLITE_ERROR' ? damaged(path, messageOf(error), error) : error;
  }
}

/** Folds the write-ahead log back in, so that the recording is one file that opens on a read-only medium. */
function settle(db: Database): void {
  try {
    db.pragma('busy_timeout = 500');
    db.pragma('journal_mode = DELETE');
  } catch {
    // A reader is attached, or the disk is full. The log is safe where it is, and the next opener folds it in.
  } finally {
    db.close();
  }
}

/** Built under another name, so that a kill never leaves half a recording. */
function create(path: string): void {
  const draft = `${path}-new`;
  for (const leftover of [draft, `${draft}-journal`, `${path}-wal`, `${path}-shm`]) rmSync(leftover, { force: true });
  const db = connect(draft);
  try {
    migrate(db);
  } finally {
    db.close();
  }
  renameSync(draft, path);
}

function recoverAfterCrash(path: string): void {
  let unlock: (() => void) | undefined;
  try {
    unlock = tryWriterLock(realpathSync(path));
    if (unlock) settle(connectChecked(path, false));
  } catch (error) {
    if (!/^SQLITE_(READONLY|CANTOPEN)/.test(codeOf(error))) throw error;
  } finally {
    unlock?.();
  }
}

/** Entering and leaving WAL mode advances the header's counters, which Git would take for a change. */
function restoreHeader(path: string, header: Buffer): void {
  const now = readHeader(path);
  for (const at of HEADER.counters) header.copy(now, at, at, at + 4);
  // A log that could not be folded in leaves the file in WAL mode, and so with another header.
  if (now.equals(header) && header[HEADER.writeVersion] !== WAL_VERSION) writeFileSync(path, header, { flag: 'r+' });
}

export function openForReading(path: string): OpenFile {
  if (readHeader(path)[HEADER.writeVersion] === WAL_VERSION || existsSync(`${path}-journal`)) recoverAfterCrash(path);
  const db = connectChecked(path, true);
  standInForAddedTables(db);
  return { db, close: () => db.close() };
}

export function openForWriting(path: string, { mayCreate }: { mayCreate: boolean }): OpenFile {
  if (existsSync(path) || !mayCreate) readHeader(path);
  else mkdirSync(dirname(path), { recursive: true });

  const unlock = tryWriterLock(existsSync(path) ? realpathSync(path) : path, LONGEST_WAIT_MS);
  if (!unlock) {
    throw new SamefactsError(
      `${path} is being written by another samefacts command. Wait for that to finish, or give this one its own recording.`,
    );
  }
  let db: Database | undefined;
  let header: Buffer | undefined;
  try {
    if (!existsSync(path)) create(path);
    if (!existsSync(`${path}-journal`)) header = readHeader(path);
    db = connectChecked(path, false);
    db.pragma('journal_mode = WAL');
    db.pragma('synchronous = FULL');
    if (formatOf(db) < FORMAT_VERSION) {
      // Left uncommitted, so that the upgrade lasts only together with the first row written.
      db.exec('BEGIN IMMEDIATE');
      migrate(db);
    }
  } catch (error) {
    db?.close();
    unlock();
    throw error;
  }
  const opened = db;
  return {
    db,
    close: ({ isUnchanged }) => {
      try {
        settle(opened);
        if (isUnchanged && header) restoreHeader(path, header);
      } finally {
        unlock();
      }
    },
  };
}
