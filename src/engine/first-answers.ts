import { canonicalJson } from '../domain/json.ts';
import type { Question } from '../domain/question.ts';
import type { FailurePolicy } from '../domain/study.ts';
import type { LoggedRequest, Problem, TrialResult } from '../domain/trial.ts';
import { visibleConfig } from '../history/trial-key.ts';
import { kindOf } from '../kinds/index.ts';
import type { TrialSpec } from './trial-spec.ts';

type Job = TrialSpec & { question: Question };

const keyOf = ({ config, member, stage }: Job): string =>
  canonicalJson([visibleConfig(config.factors, member, stage?.name), stage?.name]);

/**
 * Stops paying for a configuration whose first answers to some kind of question all have the wrong form. Only trials
 * that went live count against it, so a replay is never cut short, and the same command again always gets further.
 */
export class FirstAnswers {
  readonly #limit: number;
  /** By configuration and kind: the faults so far, until one answer has been read. */
  readonly #faults = new Map<string, string[] | 'none'>();
  readonly #stopped = new Map<string, Problem>();

  constructor(onFailure: FailurePolicy) {
    // A scenario that allows for failures expects a few.
    this.#limit = onFailure === 'invalid' ? 3 : 8;
  }

  /** `result` is what was read from a pipeline or stage that returned. */
  note(job: Job, { status, reason }: TrialResult, requests: readonly LoggedRequest[]): void {
    const kind = kindOf(job.question).name;
    const group = `${kind} ${keyOf(job)}`;
    const faults = this.#faults.get(group) ?? [];
    if (faults === 'none' || status === 'abstained') return;
    if (status === 'ok') this.#faults.set(group, 'none');
    if (status === 'ok' || !requests.some(({ served }) => served === 'live')) return;
    faults.push(`Question ${job.question.id}: ${reason}`);
    this.#faults.set(group, faults);
    if (faults.length !== this.#limit) return;
    const message = `None of the first ${this.#limit} answers to ${kind} questions could be read. ${faults[0]}`;
    this.#stopped.set(keyOf(job), { kind: 'not-run', message });
  }

  whyNotToRun(job: Job): Problem | undefined {
    return this.#stopped.size > 0 ? this.#stopped.get(keyOf(job)) : undefined;
  }
}
