import pLimit, { type LimitFunction } from 'p-limit';
import { Bag } from '../domain/bag.ts';
import { BudgetError, CostCapError, InputError, InterruptedError } from '../domain/errors.ts';
import type { TrialGuard } from '../domain/guard.ts';
import { canonicalJson } from '../domain/json.ts';
import type { Question } from '../domain/question.ts';
import type { Factors } from '../domain/study.ts';
import type { Problem, Trial } from '../domain/trial.ts';
import { guardRun, type SharedLimits } from '../guards/run-guards.ts';
import { RecordedTrials } from '../history/recorded-trials.ts';
import { trialKey } from '../history/trial-key.ts';
import { redactFactors } from '../scenario/redact-factors.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { QuestionTraffic } from '../traffic/gateway/question-traffic.ts';
import type { Serving } from '../traffic/gateway/serving.ts';
import { Clocks } from './clock/clocks.ts';
import type { EvidencePlan } from './evidence-plan.ts';
import { type ExecutedTrial, executeTrial, type TrialDependencies } from './execute-trial.ts';
import { FirstAnswers } from './first-answers.ts';
import type { Session } from './session.ts';
import type { TrialSpec } from './trial-spec.ts';

export interface ExecutorOptions {
  live: Serving['live'];
  generation: number;
  stores: boolean;
  evidence?: EvidencePlan;
  topUp?: boolean | undefined;
  /** Its trials were just recorded, and are tried again with a real clock showing tomorrow's date. */
  proves?: boolean;
  /** Which workers a trial that is run again gets. */
  rerun?: TrialDependencies['rerun'];
  onLiveCall?(): void;
  onTrial?(trial: Trial): void;
}

export interface QuestionTrials {
  /** Configurations that show the pipeline the same things get the same trial. */
  trial(spec: TrialSpec): Promise<Trial>;
  /** Call it once the question's trials have ended. A problem for each trial that forecast from no evidence at all. */
  starved(): Map<number, Problem>;
}

export const DEFAULT_CONCURRENCY = 8;
const RESUME = 'Finished calls are kept: run the same command again to resume.';

/** Executes the trials of one command, a limited number at once, until it is stopped. */
export class Executor {
  /** Those that belong to no one trial. */
  readonly problems: Problem[] = [];
  readonly executed: (ExecutedTrial & { question: Question; spec: TrialSpec })[] = [];
  readonly #dependencies: TrialDependencies;
  readonly #options: ExecutorOptions;
  readonly #limit: LimitFunction;
  readonly #halting = new AbortController();
  readonly #limits: SharedLimits = new Map();
  readonly #prepared = new Map<ResolvedConfig, { storedFactors: Factors; makeGuard: (() => TrialGuard) | undefined }>();
  readonly #inFlight = new Bag<Promise<unknown>>();
  #stopped: { error: unknown } | undefined;

  constructor(session: Session, options: ExecutorOptions) {
    const { pipeline, scenario, client, ignored } = session;
    if (!pipeline) throw new InputError(`${scenario.place}: its pipeline was not loaded.`);
    this.#options = options;
    this.#limit = pLimit(session.options.concurrency ?? DEFAULT_CONCURRENCY);
    const serving: Serving = {
      ...{ live: options.live, client, onLiveCall: options.onLiveCall },
      ignored: options.live === 'nothing' ? ignored.offline() : ignored,
      startup: session.startup,
      costCap: session.costCap,
      dropsLateDocuments: scenario.study.leakage === 'drop',
      keepsLateTopUps: scenario.settings.evidence.topUp.leakage === 'flag',
      widen: scenario.settings.evidence.widen,
      report: (problem) =>
        this.problems.some(({ message }) => message === problem.message) || this.problems.push(problem),
      stop: (error) => this.stop(error),
    };
    const clocks = new Clocks(session, { records: options.live === 'all', triesTomorrow: options.proves });
    const isReplay = options.live !== 'all' && !options.proves;
    const recorded = isReplay ? new RecordedTrials(session.recording, scenario, options.generation) : undefined;
    const firstAnswers = new FirstAnswers(scenario.study.onFailure);
    const halt = this.#halting.signal;
    this.#dependencies = {
      ...options,
      session,
      pipeline,
      serving,
      clocks,
      recorded,
      firstAnswers,
      halt,
      running: new Bag(),
    };
  }

  /** Runs `work`. If anything stops it, this waits for the trials to end, keeps their exchanges, and throws why. */
  async during<Result>(work: () => Promise<Result>): Promise<Result> {
    const { signal } = this.#dependencies.session.options;
    const interrupt = (): void => this.stop(new InterruptedError(`Interrupted. ${RESUME}`));
    signal?.addEventListener('abort', interrupt);
    if (signal?.aborted) interrupt();
    const restoreClock = this.#dependencies.clocks.install();
    const result = await work().catch((error: unknown) => this.stop(error));
    await Promise.allSettled(this.#inFlight.items);
    restoreClock();
    signal?.removeEventListener('abort', interrupt);
    if (this.#stopped) throw this.#stopped.error;
    return result as Result;
  }

  stop(error: unknown): void {
    // Calls that a budget has admitted are paid for, so they may finish and be stored.
    const lingers = error instanceof Error && error.name === 'BudgetError';
    const Spent = error instanceof CostCapError ? CostCapError : BudgetError;
    this.#stopped ??= { error: lingers ? new Spent(`${error.message} ${RESUME}`, { cause: error }) : error };
    const running = [...this.#dependencies.running.items];
    for (const traffic of running) traffic.dismiss();
    if (lingers) void Promise.all(running.map((traffic) => traffic.settle())).then(() => this.#halting.abort());
    else this.#halting.abort();
  }

  forQuestion(question: Question): QuestionTrials {
    const { recording, scenario } = this.#dependencies.session;
    this.#dependencies.session.startup.open(recording, question.id);
    const shared = new QuestionTraffic(question.id, recording, scenario.inspector);
    const trials = new Map<string, Promise<Trial>>();
    const blinded = new Map<number, string>();
    const start = async (spec: TrialSpec): Promise<Trial> => {
      const { trial, blindedBy } = await this.#limit(() => this.#execute(question, shared, spec));
      if (blindedBy !== undefined) blinded.set(trial.id, blindedBy);
      return trial;
    };
    return {
      trial: (spec) => {
        const { config, repeat, member, stage } = spec;
        const identity = canonicalJson([trialKey(config.factors, member, stage?.name), repeat, stage?.input]);
        const trial = trials.get(identity) ?? start(spec);
        trials.set(identity, trial);
        return trial;
      },
      starved: () => {
        // A fetch that gave no document, such as DuckDuckGo's page for a token, is nothing to forecast from.
        const hasEvidence = (): boolean => shared.searches().length > 0 || shared.pool().size > 0;
        if (blinded.size === 0 || hasEvidence()) return new Map();
        const message = (failure: string): string =>
          `Question ${question.id}: every search failed (${failure}). Run \`samefacts record\` again to retry.`;
        return new Map([...blinded].map(([id, failure]) => [id, { kind: 'starved', message: message(failure) }]));
      },
    };
  }

  async #execute(question: Question, shared: QuestionTraffic, spec: TrialSpec): Promise<ExecutedTrial> {
    if (this.#stopped) throw this.#stopped.error;
    const { session, stores } = this.#dependencies;
    const id = stores ? session.recording.trials.nextId() : session.recording.trials.nextUnstoredId();
    const job = { id, question, shared, ...spec, ...this.#prepare(spec.config) };
    const executing = executeTrial(this.#dependencies, job, () => this.#stopped !== undefined);
    const executed = await executing.finally(this.#inFlight.add(executing));
    this.#throwIfStopped();
    this.executed.push({ question, spec, ...executed });
    this.#options.onTrial?.(executed.trial);
    return executed;
  }

  #throwIfStopped(): void {
    if (this.#stopped) throw this.#stopped.error;
  }

  #prepare(config: ResolvedConfig): { storedFactors: Factors; makeGuard: (() => TrialGuard) | undefined } {
    const { study, inspector } = this.#dependencies.session.scenario;
    const settings = {
      prices: study.prices,
      recording: this.#options.live === 'all' || this.#options.topUp,
      shared: this.#limits,
    };
    const prepared = this.#prepared.get(config) ?? {
      storedFactors: redactFactors(config.factors, inspector),
      makeGuard: config.guards ? guardRun(config.guards, settings).forTrial : undefined,
    };
    this.#prepared.set(config, prepared);
    return prepared;
  }
}
