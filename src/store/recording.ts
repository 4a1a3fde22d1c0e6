import { setImmediate as nextTurn } from 'node:timers/promises';
import { Bodies } from './bodies.ts';
import { Clocks } from './clocks.ts';
import { Connection } from './connection.ts';
import { evidenceDigest, questionDigest } from './digests.ts';
import { Documents } from './documents.ts';
import { Exchanges } from './exchanges.ts';
import { Forecasts } from './forecasts.ts';
import { Questions } from './questions.ts';
import { type OpenFile, openForReading, openForWriting } from './recording-file.ts';
import { Runs } from './runs.ts';
import { explainStorageError } from './sqlite.ts';
import { Trials } from './trials.ts';

/** `create` is `write`, and also makes the file where there is none. */
export type Access = 'read' | 'write' | 'create';

/** One SQLite execution log. Writes gather in a transaction: they last once `commit` returns, and `close` drops the rest. */
export class Recording {
  readonly path: string;
  readonly writable: boolean;
  /** For the other files in store/ only. */
  readonly sql: Connection;
  readonly bodies: Bodies;
  readonly documents: Documents;
  readonly exchanges: Exchanges;
  readonly questions: Questions;
  readonly trials: Trials;
  readonly forecasts: Forecasts;
  readonly runs: Runs;
  readonly clocks: Clocks;
  /** By question. Only a reader that holds steady has these, since nothing can then change them. */
  digests: Map<string, string> | undefined;
  readonly #file: OpenFile;
  #committing: Promise<void> | undefined;

  constructor(path: string, access: Access) {
    try {
      this.#file = access === 'read' ? openForReading(path) : openForWriting(path, { mayCreate: access === 'create' });
    } catch (error) {
      throw explainStorageError(error, path);
    }
    this.path = path;
    this.writable = access !== 'read';
    this.sql = new Connection(this.#file.db, path);
    this.bodies = new Bodies(this.sql);
    this.documents = new Documents(this.sql, this.bodies);
    this.exchanges = new Exchanges(this.sql, this.bodies, this.documents);
    this.questions = new Questions(this.sql);
    this.trials = new Trials(this.sql, this.bodies);
    this.forecasts = new Forecasts(this.sql, this.bodies);
    this.runs = new Runs(this.sql, this.trials, this.forecasts);
    this.clocks = new Clocks(this.sql);
  }

  questionDigest(question: string): string {
    const digest = this.digests?.get(question) ?? questionDigest(this.sql, question);
    this.digests?.set(question, digest);
    return digest;
  }

  evidenceDigest(): string {
    return evidenceDigest(this.sql, (question) => this.questionDigest(question));
  }

  /** For a reader: one transaction is a steady view of the file, and saves locking it again for every statement. */
  holdSteady(): void {
    if (!this.sql.db.inTransaction) this.sql.db.exec('BEGIN');
    if (!this.writable) this.digests ??= new Map();
  }

  commit(): void {
    this.sql.commit();
  }

  /** Returns a function that undoes what is written from here on, unless some of it has had to last, and says which. */
  undoPoint(): () => boolean {
    this.commit();
    const { commits } = this.sql;
    return () => {
      if (this.#committing || this.sql.commits !== commits) return false;
      this.sql.rollback();
      return true;
    };
  }

  /** As `commit`, at the end of this turn of the event loop, so that exchanges which arrive together share one. */
  commitSoon(): void {
    this.#committing ??= nextTurn().then(() => {
      this.#committing = undefined;
      this.commit();
    });
    // Whoever waits for it gets its error.
    this.#committing.catch(() => {});
  }

  /** The commit that `commitSoon` asked for, while it is still to come. */
  get committing(): Promise<void> | undefined {
    return this.#committing;
  }

  close(): void {
    if (!this.sql.db.open) return;
    try {
      this.sql.rollback();
    } finally {
      this.#file.close({ isUnchanged: this.sql.commits === 0 });
    }
  }
}

/** Opens a recording for `work`, and closes it. What `work` wrote is committed if it returns, and dropped if it throws. */
export async function withRecording<Result>(
  path: string,
  access: Access,
  work: (recording: Recording) => Result | Promise<Result>,
): Promise<Result> {
  const recording = new Recording(path, access);
  try {
    if (access === 'read') recording.holdSteady();
    const result = await work(recording);
    recording.commit();
    return result;
  } catch (error) {
    throw explainStorageError(error, path);
  } finally {
    recording.close();
  }
}
