import { type AnswerValue, probabilityIn } from '../domain/answer.ts';
import type { GuardDecision } from '../domain/guard.ts';
import { emptyTally, type LoggedRequest, type ResultStatus, type Trial, type TrialLog } from '../domain/trial.ts';
import type { Bodies } from './bodies.ts';
import { type Connection, fromJson, toJson } from './connection.ts';
import { needsAddedRow } from './forecasts.ts';

export interface TrialRow extends TrialPlace, Pick<Trial, 'confidence' | 'rationale' | 'reason'> {
  probability: number | null;
  status: ResultStatus | 'unfinished';
  details: string | null;
  tally: string;
  models: string;
  problems: string;
  requests_hash: string;
  stderr: string | null;
  started_at: string;
  duration_ms: number | null;
}

type RequestRow = Omit<LoggedRequest, 'documents' | 'at'> & { documents: string | null; at_ms: number };
type DecisionRow = Omit<GuardDecision, 'enforced' | 'score' | 'text'> & {
  enforced: number;
  score: number | null;
  text: string | null;
};

export type TrialPlace = Pick<Trial, 'id' | 'question' | 'repeat' | 'member' | 'stage'>;

/** How a trial's execution went, apart from its result. */
export interface TrialDiagnostics {
  startedAt: string;
  durationMs: number | null;
  /** The end of a command's standard error. */
  stderr: string | null;
}

function fromRow(row: TrialRow, answer: AnswerValue | null = row.probability): Trial {
  const { id, question, repeat, member, stage, status, confidence, rationale, reason } = row;
  return {
    id,
    question,
    repeat,
    member,
    stage,
    answer,
    confidence,
    rationale,
    status: status === 'unfinished' ? 'failed' : status,
    reason: status === 'unfinished' ? 'it was interrupted' : reason,
    details: fromJson(row.details),
    tally: JSON.parse(row.tally),
    models: JSON.parse(row.models),
    problems: JSON.parse(row.problems),
    requestsHash: row.requests_hash,
  };
}

/** Trials, each with its timeline of requests and its guards' decisions. */
export class Trials {
  readonly #sql: Connection;
  readonly #bodies: Bodies;
  readonly #unstored = new Map<number, LoggedRequest[]>();
  #lastUnstoredId = 0;

  constructor(sql: Connection, bodies: Bodies) {
    this.#sql = sql;
    this.#bodies = bodies;
  }

  nextId(): number {
    return this.#sql.nextId('trials');
  }

  /** Negative, for a trial that will not be stored. */
  nextUnstoredId(): number {
    return --this.#lastUnstoredId;
  }

  /** Keeps the requests of a trial that is not stored, for as long as the recording is open. */
  hold(id: number, requests: LoggedRequest[]): void {
    this.#unstored.set(id, requests);
  }

  /** Stores a trial as unfinished, so that an exchange can be filed under it before it ends. */
  start(place: TrialPlace, startedAt: string): void {
    const blank = {
      status: 'unfinished',
      tally: toJson(emptyTally()),
      models: '[]',
      problems: '[]',
      requests_hash: '',
    };
    this.#sql.write(() => this.#sql.put('trials', { ...place, ...blank, started_at: startedAt }));
  }

  /** Stores a finished trial, whether or not it was started. */
  finish(trial: Trial, log: TrialLog, diagnostics: TrialDiagnostics): void {
    const { answer, details, tally, models, problems, requestsHash, ...plain } = trial;
    this.#sql.write(() => {
      this.#sql.put<TrialRow>('trials', {
        ...plain,
        probability: probabilityIn(answer),
        details: toJson(details),
        tally: JSON.stringify(tally),
        models: JSON.stringify(models),
        problems: JSON.stringify(problems),
        requests_hash: requestsHash,
        stderr: diagnostics.stderr,
        started_at: diagnostics.startedAt,
        duration_ms: diagnostics.durationMs,
      });
      if (needsAddedRow(answer))
        this.#sql.put('trial_answers', { trial: trial.id, answer: this.#bodies.putJson(answer) });
      for (const [position, { documents, at, ...request }] of log.requests.entries()) {
        this.#sql.put('requests', { ...request, trial: trial.id, position, documents: toJson(documents), at_ms: at });
      }
      for (const [position, { enforced, text, ...decision }] of log.decisions.entries()) {
        const hash = text === undefined ? null : this.#bodies.put(Buffer.from(text));
        this.#sql.put('decisions', { ...decision, trial: trial.id, position, enforced: Number(enforced), text: hash });
      }
    });
  }

  get(id: number): (Trial & TrialDiagnostics) | undefined {
    const [row] = this.#sql.rows<TrialRow>('SELECT * FROM trials WHERE id = ?', id);
    return (
      row && { ...this.#withAnswer(row), startedAt: row.started_at, durationMs: row.duration_ms, stderr: row.stderr }
    );
  }

  ofRun(run: number): Trial[] {
    const query = 'SELECT * FROM trials WHERE id IN (SELECT trial FROM run_trials WHERE run = ?) ORDER BY id';
    return this.#sql.rows<TrialRow>(query, run).map((row) => this.#withAnswer(row));
  }

  #withAnswer(row: TrialRow): Trial {
    if (row.status !== 'ok' || row.probability !== null) return fromRow(row);
    const [added] = this.#sql.rows<{ answer: string }>('SELECT * FROM trial_answers WHERE trial = ?', row.id);
    return fromRow(row, added ? this.#bodies.getJson<AnswerValue>(added.answer) : null);
  }

  /** In the order that the trial made them. */
  requests(trial: number): LoggedRequest[] {
    if (trial < 0) return this.#unstored.get(trial) ?? [];
    const rows = this.#sql.rows<RequestRow>('SELECT * FROM requests WHERE trial = ? ORDER BY position', trial);
    return rows.map(({ kind, served, method, url, provider, query, exchange, documents, at_ms }) => ({
      ...{ kind, served, method, url, provider, query, exchange },
      documents: fromJson(documents),
      at: at_ms,
    }));
  }

  decisions(trial: number): GuardDecision[] {
    const rows = this.#sql.rows<DecisionRow>('SELECT * FROM decisions WHERE trial = ? ORDER BY position', trial);
    return rows.map(({ policy, outcome, enforced, subject, reason, score, text }) => ({
      ...{ policy, outcome, subject, reason },
      enforced: enforced === 1,
      ...(score !== null && { score }),
      ...(text !== null && { text: this.#bodies.get(text).toString() }),
    }));
  }
}
