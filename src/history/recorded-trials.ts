import { type Question, questionHash } from '../domain/question.ts';
import type { Run, RunHeader } from '../domain/run.ts';
import type { Factors } from '../domain/study.ts';
import type { Trial } from '../domain/trial.ts';
import type { LoadedScenario } from '../scenario/load-scenario.ts';
import type { Recording } from '../store/recording.ts';
import { historyOf } from './series.ts';
import { placeOf, trialKey } from './trial-key.ts';

/** `exact` and `pool` serve a recorded request alike. */
const keyOf = (factors: Factors, member: number): string =>
  trialKey(factors.evidence === 'exact' ? { ...factors, evidence: 'pool' } : factors, member);

export const sharedState = ({ problems }: Run): boolean => problems.some(({ kind }) => kind === 'shared-state');

/** A trial that met a failure may rightly go another way once that has been retried. */
const wentWell = ({ status, problems }: Trial): boolean =>
  status !== 'failed' && problems.every(({ kind }) => ['unreadable', 'unobserved', 'provider-search'].includes(kind));

export interface RecordedTrial {
  trial: Trial;
  run: Run;
}

/** Finds what a trial did while it was recorded, where nothing that it is given has changed since. */
export class RecordedTrials {
  readonly #recording: Recording;
  readonly #code: string | undefined;
  /** The latest first. */
  readonly #runs: RunHeader[];
  readonly #runsFor = new Map<Factors, RunHeader[][]>();
  readonly #loaded = new Map<number, { run: Run; trials: Map<string, Trial> }>();

  constructor(recording: Recording, { code, study }: LoadedScenario, generation: number) {
    this.#recording = recording;
    this.#code = code;
    this.#runs = historyOf(recording)
      .filter((run) => run.command === 'record' && run.generation === generation && run.study.leakage === study.leakage)
      .reverse();
  }

  /** `factors` are redacted, as a run stores them. */
  find(question: Question, factors: Factors, repeat: number, member: number): RecordedTrial | undefined {
    for (const header of this.#withKey(factors, member)) {
      if (!this.#loaded.has(header.id) && !this.#recording.runs.cites(header.id, question.id)) continue;
      const { run, trials } = this.#load(header);
      const trial = trials.get(placeOf({ question: question.id, repeat, member, stage: null }));
      if (!trial) continue;
      const isSame = run.citations.get(question.id)?.questionHash === questionHash(question);
      return isSame && wentWell(trial) ? { trial, run } : undefined;
    }
    return undefined;
  }

  #withKey(factors: Factors, member: number): RunHeader[] {
    const byMember = this.#runsFor.get(factors) ?? [];
    this.#runsFor.set(factors, byMember);
    byMember[member] ??= this.#runs
      .filter((run) => member < run.factors.members && keyOf(run.factors, member) === keyOf(factors, member))
      // No change to the code makes good a recording whose searches were filed under the wrong questions.
      .filter((run, at) => run.code === this.#code || (at === 0 && sharedState(this.#load(run).run)));
    return byMember[member];
  }

  #load({ id }: RunHeader): { run: Run; trials: Map<string, Trial> } {
    const known = this.#loaded.get(id);
    if (known) return known;
    const run = this.#recording.runs.load(id);
    const loaded = { run, trials: new Map(run.trials.map((trial) => [placeOf(trial), trial])) };
    this.#loaded.set(id, loaded);
    return loaded;
  }
}
