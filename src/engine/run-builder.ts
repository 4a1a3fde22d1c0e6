import { byPlace, type Citation, type Forecast, type Run, type RunHeader } from '../domain/run.ts';
import { asShared, type Problem, type Trial } from '../domain/trial.ts';
import { redactFactors } from '../scenario/redact-factors.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { addCommit } from '../store/versions.ts';
import type { MadeForecast } from './forecast.ts';
import type { Session } from './session.ts';

export type RunPlan = Pick<RunHeader, 'command' | 'code' | 'generation' | 'shard'> & { stores: boolean };

/** Gathers one configuration's run as its questions finish. A stored run stands as unfinished until `finish`. */
export class RunBuilder {
  readonly config: ResolvedConfig;
  readonly #session: Session;
  readonly #header: RunHeader;
  readonly #forecasts: Forecast[] = [];
  readonly #trials: Trial[] = [];
  readonly #shared = new Set<number>();
  readonly #citations = new Map<string, Citation>();
  readonly #problems = new Map<string, Problem>();

  constructor(session: Session, config: ResolvedConfig, { stores, ...plan }: RunPlan) {
    const { study, settings, inspector } = session.scenario;
    const header = {
      ...plan,
      config: config.name,
      factors: redactFactors(config.factors, inspector),
      study,
      repeats: settings.repeats,
      startedAt: new Date().toISOString(),
    };
    this.config = config;
    this.#session = session;
    this.#header = stores
      ? session.recording.runs.start(header)
      : { ...header, id: 0, status: 'unfinished', finishedAt: null };
  }

  /** `paidFor` holds the trials that some run has paid for, and gains this one's. */
  add({ forecast, trials, unavailable }: MadeForecast, citation: Citation, paidFor: Set<number>): void {
    this.#forecasts.push(forecast);
    this.#citations.set(forecast.question, citation);
    for (const trial of trials) {
      if (paidFor.has(trial.id)) this.#shared.add(trial.id);
      this.#trials.push(paidFor.has(trial.id) ? asShared(trial) : trial);
      paidFor.add(trial.id);
    }
    if (unavailable !== undefined) this.report({ kind: 'stale', message: unavailable });
  }

  /** Reports the problem of each of its trials that has one. */
  reportOn(problems: ReadonlyMap<number, Problem>): void {
    for (const problem of this.#trials.flatMap(({ id }) => problems.get(id) ?? [])) this.report(problem);
  }

  report(problem: Problem): void {
    this.#problems.set(problem.message, problem);
  }

  /** The same, whatever order its questions finished in. */
  finish(): Run {
    const run: Run = {
      ...this.#header,
      status: 'complete',
      finishedAt: new Date().toISOString(),
      citations: this.#citations,
      forecasts: this.#forecasts.sort(byPlace),
      trials: this.#trials.sort((a, b) => (a.question < b.question ? -1 : Number(a.question > b.question))),
      problems: [...this.#problems.values()].sort((a, b) => (a.message < b.message ? -1 : 1)),
    };
    if (run.id === 0) return run;
    const { recording, commit } = this.#session;
    recording.runs.finish(run, this.#shared);
    if (commit) addCommit(recording, run.id, commit);
    return run;
  }
}
