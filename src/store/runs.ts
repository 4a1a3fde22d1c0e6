import { InputError } from '../domain/errors.ts';
import { type Run, type RunHeader, SAMPLE } from '../domain/run.ts';
import type { Factors } from '../domain/study.ts';
import { asShared, type Problem } from '../domain/trial.ts';
import type { Connection } from './connection.ts';
import { joinParts, lostToOutages, partsOf, type RunPart } from './continued-runs.ts';
import type { Forecasts } from './forecasts.ts';
import { judgementsOf } from './judgements.ts';
import { damaged } from './sqlite.ts';
import type { Trials } from './trials.ts';

export type RunRow = Pick<
  RunHeader,
  'id' | 'config' | 'status' | 'command' | 'code' | 'repeats' | 'generation' | 'shard'
> & {
  factors: string;
  study: string;
  problems: string;
  started_at: string;
  finished_at: string | null;
};

/** By when they were made, which after a merge is not the order of their ids. */
export const RUNS_IN_ORDER = 'SELECT * FROM runs ORDER BY coalesce(finished_at, started_at), id';

type CitationRow = { question: string; evidence_digest: string; question_hash: string };

function toRow(header: RunHeader, problems: Problem[]): RunRow {
  const { id, config, status, command, code, repeats, generation, shard } = header;
  return {
    ...{ id, config, status, command, code, repeats, generation, shard },
    factors: JSON.stringify(header.factors),
    study: JSON.stringify(header.study),
    problems: JSON.stringify(problems),
    started_at: header.startedAt,
    finished_at: header.finishedAt,
  };
}

function factorsOf(row: RunRow): Factors {
  const factors: Factors = JSON.parse(row.factors);
  // Older runs hold a hash of a rule's files. An edit to a rule shows in its results.
  delete factors.aggregation.files;
  return factors;
}

function headerOf(row: RunRow): RunHeader {
  const { id, config, status, command, code, repeats, generation, shard } = row;
  return {
    ...{ id, config, status, command, code, repeats, generation, shard },
    factors: factorsOf(row),
    study: JSON.parse(row.study),
    startedAt: row.started_at,
    finishedAt: row.finished_at,
  };
}

/** Runs, and which of them were accepted. A run is marked unfinished when it starts, and never edited once finished, though a day's captures are added to one. */
export class Runs {
  readonly #sql: Connection;
  readonly #trials: Trials;
  readonly #forecasts: Forecasts;
  #importedGeneration: number | undefined;

  constructor(sql: Connection, trials: Trials, forecasts: Forecasts) {
    this.#forecasts = forecasts;
    this.#sql = sql;
    this.#trials = trials;
  }

  start(header: Omit<RunHeader, 'id' | 'status' | 'finishedAt'>): RunHeader {
    const started: RunHeader = { ...header, id: this.#sql.nextId('runs'), status: 'unfinished', finishedAt: null };
    this.#sql.write(() => this.#sql.put('runs', toRow(started, [])));
    return started;
  }

  /** Completes a started run, whose trials are stored already. `shared` names those that another run paid for. */
  finish(run: Run, shared: ReadonlySet<number> = new Set()): void {
    this.#sql.write(() => {
      const finishedAt = this.#nowAfter('SELECT max(finished_at) FROM runs');
      this.#sql.put('runs', toRow({ ...run, finishedAt }, run.problems));
      for (const { id } of run.trials) {
        this.#sql.put('run_trials', { run: run.id, trial: id, paid: Number(!shared.has(id)) });
      }
      for (const [question, { evidenceDigest, questionHash }] of run.citations) {
        const row: CitationRow = { question, evidence_digest: evidenceDigest, question_hash: questionHash };
        this.#sql.put('citations', { ...row, run: run.id });
      }
      for (const forecast of run.forecasts) this.#forecasts.put(run.id, forecast);
    });
  }

  /** Oldest first, unfinished ones too. */
  list(): RunHeader[] {
    return this.#sql.rows<RunRow>(RUNS_IN_ORDER).map(headerOf);
  }

  /** The finished runs that stand for a configuration, oldest first. `attribute`'s combinations stand for none. */
  finished(): RunHeader[] {
    return this.list().filter((run) => run.status === 'complete' && run.command !== 'attribute');
  }

  load(id: number): Run {
    const [row] = this.#sql.rows<RunRow>('SELECT * FROM runs WHERE id = ?', id);
    if (!row) throw new InputError(`${this.#sql.path} has no run ${id}. \`samefacts runs\` lists those that it has.`);
    const links = this.#sql.rows<{ trial: number; paid: number }>('SELECT * FROM run_trials WHERE run = ?', id);
    const shared = new Set(links.filter(({ paid }) => paid === 0).map(({ trial }) => trial));
    const trials = this.#trials.ofRun(id).map((trial) => (shared.has(trial.id) ? asShared(trial) : trial));
    const citations = this.#sql.rows<CitationRow>('SELECT * FROM citations WHERE run = ?', id);
    const forecasts = this.#forecasts.ofRun(id);
    if (trials.length !== links.length || forecasts.length !== citations.length * row.repeats) {
      throw damaged(this.#sql.path, `run ${id} has lost some of its trials or forecasts`);
    }
    const judgements = judgementsOf(this.#sql, this.#trials, id);
    return {
      ...headerOf(row),
      ...(judgements.length > 0 && { judgements }),
      problems: JSON.parse(row.problems),
      trials,
      citations: new Map(
        citations.map((cited) => [
          cited.question,
          { evidenceDigest: cited.evidence_digest, questionHash: cited.question_hash },
        ]),
      ),
      forecasts,
    };
  }

  /** The runs that hold a run's forecasts: itself, and in a cumulative study those of earlier days. */
  partsOf(id: number): RunPart[] {
    const [row] = this.#sql.rows<RunRow>('SELECT * FROM runs WHERE id = ?', id);
    const run = row && headerOf(row);
    return run?.study.cumulative ? partsOf(this.#sql, run, this.finished()) : [{ run: id }];
  }

  /** As `load`, with the earlier days of a cumulative study. */
  loadSoFar(id: number): Run {
    const parts = this.partsOf(id);
    return parts[0]?.questions ? joinParts(parts, (part) => this.load(part)) : this.load(id);
  }

  cites(run: number, question: string): boolean {
    return (
      this.#sql.statement('SELECT 1 FROM citations WHERE run = ? AND question = ?').get(run, question) !== undefined
    );
  }

  /** The questions that some finished run has forecast. A sample finishes none. */
  citedQuestions(): Set<string> {
    const query = 'SELECT DISTINCT question FROM citations WHERE run NOT IN (SELECT id FROM runs WHERE shard LIKE ?)';
    return new Set(this.#sql.statement(query).pluck().all(`${SAMPLE}%`) as string[]);
  }

  lostToOutages(): Set<string> {
    return lostToOutages(this.#sql);
  }

  /** The generation of model samples in use. A fresh one counts once a run has finished in it, or it was imported. */
  generation(): number {
    this.#importedGeneration ??= this.#sql
      .statement(`SELECT coalesce(max(CAST(sample AS INTEGER)), 0) FROM exchanges INDEXED BY exchanges_by_request
        WHERE sample > '1' AND trial IS NULL`)
      .pluck()
      .get() as number;
    return this.finished().reduce((latest, run) => Math.max(latest, run.generation), this.#importedGeneration);
  }

  accept(run: number, at: string = this.#nowAfter('SELECT max(at) FROM acceptances')): void {
    this.#sql.write(() => this.#sql.put('acceptances', { id: this.#sql.nextId('acceptances'), run, at }));
  }

  /** The run that `check` holds each configuration to: the one accepted last. */
  accepted(): Map<string, RunHeader> {
    const headers = new Map(this.list().map((header) => [header.id, header]));
    const acceptances = this.#sql.rows<{ run: number }>('SELECT * FROM acceptances ORDER BY id');
    return new Map(
      acceptances.map(({ run }) => {
        const header = headers.get(run);
        if (!header) throw damaged(this.#sql.path, `the accepted run ${run} is missing`);
        return [header.config, header];
      }),
    );
  }

  /** Times give the order, so each is later than all before it, even where some machine's clock was wrong. */
  #nowAfter(lastTime: string): string {
    const last = this.#sql.statement(lastTime).pluck().get() as string | null;
    return new Date(Math.max(Date.now(), Date.parse(last ?? '') + 1 || 0)).toISOString();
  }
}
