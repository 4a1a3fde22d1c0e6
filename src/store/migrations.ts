import type { Database } from 'better-sqlite3';
import { createAddedTables } from './added-tables.ts';

/** "SFCT", in the SQLite header, which tells a recording from any other database. */
export const APPLICATION_ID = 0x53464354;

const FORMAT_1 = `
CREATE TABLE bodies (
  hash TEXT NOT NULL PRIMARY KEY,
  size INTEGER NOT NULL,
  data BLOB NOT NULL
) STRICT;

CREATE TABLE questions (
  id TEXT NOT NULL PRIMARY KEY,
  position INTEGER NOT NULL,
  fields TEXT NOT NULL,
  recorded_as_of TEXT NOT NULL,
  checksum TEXT NOT NULL
) STRICT;

CREATE TABLE outcomes (
  id INTEGER PRIMARY KEY,
  question TEXT NOT NULL REFERENCES questions,
  outcome INTEGER,
  source TEXT NOT NULL,
  note TEXT,
  at TEXT NOT NULL,
  checksum TEXT NOT NULL
) STRICT;

CREATE TABLE trials (
  id INTEGER PRIMARY KEY,
  question TEXT NOT NULL REFERENCES questions,
  repeat INTEGER NOT NULL,
  member INTEGER NOT NULL,
  stage TEXT,
  status TEXT NOT NULL,
  probability REAL,
  confidence REAL,
  rationale TEXT,
  reason TEXT,
  details TEXT,
  tally TEXT NOT NULL,
  models TEXT NOT NULL,
  problems TEXT NOT NULL,
  requests_hash TEXT NOT NULL,
  stderr TEXT,
  started_at TEXT NOT NULL,
  duration_ms INTEGER,
  checksum TEXT NOT NULL
) STRICT;

CREATE TABLE exchanges (
  id INTEGER PRIMARY KEY,
  question TEXT NOT NULL REFERENCES questions,
  trial INTEGER REFERENCES trials,
  kind TEXT NOT NULL,
  key TEXT NOT NULL,
  sample TEXT NOT NULL,
  occurrence INTEGER NOT NULL,
  failure TEXT,
  retried INTEGER NOT NULL,
  unreadable TEXT,
  status INTEGER NOT NULL,
  response_body TEXT NOT NULL REFERENCES bodies,
  request_body TEXT NOT NULL REFERENCES bodies,
  document_texts TEXT REFERENCES bodies,
  provider TEXT,
  query TEXT,
  model TEXT,
  method TEXT NOT NULL,
  url TEXT NOT NULL,
  request_headers TEXT NOT NULL,
  response_headers TEXT NOT NULL,
  captured_at TEXT NOT NULL,
  duration_ms INTEGER NOT NULL,
  checksum TEXT NOT NULL
) STRICT;
CREATE INDEX exchanges_by_request ON exchanges (question, sample, key);
CREATE INDEX exchanges_for_tokens ON exchanges (key) WHERE kind = 'token';

CREATE TABLE documents (
  exchange INTEGER NOT NULL REFERENCES exchanges,
  rank INTEGER NOT NULL,
  url TEXT NOT NULL,
  title TEXT,
  published TEXT,
  checksum TEXT NOT NULL,
  PRIMARY KEY (exchange, rank)
) STRICT, WITHOUT ROWID;

CREATE TABLE requests (
  trial INTEGER NOT NULL REFERENCES trials,
  position INTEGER NOT NULL,
  kind TEXT NOT NULL,
  served TEXT NOT NULL,
  method TEXT NOT NULL,
  url TEXT NOT NULL,
  provider TEXT,
  query TEXT,
  exchange INTEGER REFERENCES exchanges,
  documents TEXT,
  at_ms INTEGER NOT NULL,
  checksum TEXT NOT NULL,
  PRIMARY KEY (trial, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE decisions (
  trial INTEGER NOT NULL REFERENCES trials,
  position INTEGER NOT NULL,
  policy TEXT NOT NULL,
  outcome TEXT NOT NULL,
  enforced INTEGER NOT NULL,
  subject TEXT NOT NULL,
  reason TEXT NOT NULL,
  score REAL,
  text TEXT REFERENCES bodies,
  checksum TEXT NOT NULL,
  PRIMARY KEY (trial, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  config TEXT NOT NULL,
  status TEXT NOT NULL,
  command TEXT NOT NULL,
  factors TEXT NOT NULL,
  code TEXT NOT NULL,
  study TEXT NOT NULL,
  repeats INTEGER NOT NULL,
  generation INTEGER NOT NULL,
  shard TEXT,
  problems TEXT NOT NULL,
  started_at TEXT NOT NULL,
  finished_at TEXT,
  checksum TEXT NOT NULL
) STRICT;

CREATE TABLE run_trials (
  run INTEGER NOT NULL REFERENCES runs,
  trial INTEGER NOT NULL REFERENCES trials,
  paid INTEGER NOT NULL,
  checksum TEXT NOT NULL,
  PRIMARY KEY (run, trial)
) STRICT, WITHOUT ROWID;

CREATE TABLE citations (
  run INTEGER NOT NULL REFERENCES runs,
  question TEXT NOT NULL REFERENCES questions,
  evidence_digest TEXT NOT NULL,
  question_hash TEXT NOT NULL,
  checksum TEXT NOT NULL,
  PRIMARY KEY (run, question)
) STRICT, WITHOUT ROWID;

CREATE TABLE forecasts (
  run INTEGER NOT NULL REFERENCES runs,
  question TEXT NOT NULL REFERENCES questions,
  repeat INTEGER NOT NULL,
  status TEXT NOT NULL,
  aggregate REAL,
  stages TEXT NOT NULL,
  probability REAL,
  reason TEXT,
  checksum TEXT NOT NULL,
  PRIMARY KEY (run, question, repeat)
) STRICT, WITHOUT ROWID;

CREATE TABLE acceptances (
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL REFERENCES runs,
  at TEXT NOT NULL,
  checksum TEXT NOT NULL
) STRICT;
`;

/** Step n makes format n. Only append: a released step has already run in users' files. */
const MIGRATIONS: readonly { name: string; sql: string }[] = [
  { name: 'create the execution log', sql: FORMAT_1 },
  { name: 'add tables beside it', sql: createAddedTables('main') },
];

export const FORMAT_VERSION: number = MIGRATIONS.length;

export function formatOf(db: Database): number {
  return db.pragma('user_version', { simple: true }) as number;
}

/** Brings a database up to format `target`, one transaction a step. */
export function migrate(db: Database, target: number = FORMAT_VERSION): void {
  const from = formatOf(db);
  for (const [index, { sql }] of MIGRATIONS.slice(from, target).entries()) {
    db.transaction(() => {
      db.exec(sql);
      db.pragma(`application_id = ${APPLICATION_ID}`);
      db.pragma(`user_version = ${from + index + 1}`);
    })();
  }
}

/** For a reader, which never migrates: the tables that an older file lacks read as empty. */
export function standInForAddedTables(db: Database): void {
  if (formatOf(db) < 2) db.exec(createAddedTables('temp'));
}
