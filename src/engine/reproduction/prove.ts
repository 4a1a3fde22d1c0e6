import { sameJson } from '../../domain/json.ts';
import type { Reproduction } from '../../domain/progress.ts';
import type { Problem, Trial } from '../../domain/trial.ts';
import { isSameResult } from '../../history/behaviour.ts';
import { evidenceCount } from '../../history/evidence-count.ts';
import { show } from '../../kinds/kind.ts';
import { groupBy } from '../../scoring/group-by.ts';
import type { Session } from '../session.ts';
import { fixFor } from './fixes.ts';
import { type FirstRun, runAgain, type SecondRun } from './second-run.ts';
import { sharedStateIn } from './shared-state.ts';

const TRIALS_A_CONFIG = 3;

export interface Proof {
  reproduction: Reproduction;
  /** These leave every run of the command invalid. */
  problems: Problem[];
}

/** Offline, a trial that failed or was refused something would show only that. */
const isSound = ({ trial: { status, stage, tally } }: FirstRun): boolean =>
  status !== 'failed' && stage === null && tally.evidence.missed + tally.modelCalls.stale === 0;

/** A cache or a lost context leaves one trial with more searches, and another with fewer. */
function extremes(trials: readonly FirstRun[]): FirstRun[] {
  const sorted = trials.toSorted((a, b) => evidenceCount(b.trial) - evidenceCount(a.trial));
  return [...sorted.slice(0, 1), ...sorted.slice(-1)];
}

/** While recording: a few trials of each configuration, served strictly. */
function sampleOf(trials: readonly FirstRun[]): FirstRun[] {
  const middle = trials.slice(trials.length >> 1);
  const picked = new Set([...new Set([...extremes(trials), ...middle, ...trials])].slice(0, TRIALS_A_CONFIG));
  return trials
    .filter((first) => picked.has(first))
    .map(({ spec, ...first }) => {
      const { factors } = spec.config;
      const evidence = factors.evidence === 'none' ? 'none' : 'exact';
      return { ...first, spec: { ...spec, config: { ...spec.config, factors: { ...factors, evidence } } } };
    });
}

/** Afterwards: none at all where every trial asked for as much. */
function suspectsOf(trials: readonly FirstRun[]): FirstRun[] {
  const unguarded = trials.filter(({ trial }) => trial.tally.evidence.refused === 0);
  return new Set(unguarded.map(({ trial }) => evidenceCount(trial))).size > 1 ? extremes(unguarded) : [];
}

const shown = ({ answer, status }: Trial): string => (answer === null ? status : show(answer));

function faultOf({ trial, again }: SecondRun, wasTomorrow: boolean): string | undefined {
  const unanswered = again.problems.find(({ kind }) => ['miss', 'stale', 'diverged'].includes(kind));
  if (unanswered?.cause === 'clock' && wasTomorrow) return `It was tried with tomorrow's date. ${unanswered.message}`;
  if (unanswered?.cause) return unanswered.message;
  if (unanswered) {
    return `${unanswered.message} A request holds something that changes, such as a random id. If it is a field of its own, list it in \`evidence.ignoreParams\`; if it is in a prompt, take it out.`;
  }
  if (again.status === 'failed') return `Offline, it failed: ${again.reason}`;
  if (again.status === trial.status && sameJson(again.answer, trial.answer)) return undefined;
  return `From the same replies it gave ${shown(again)}, not ${shown(trial)}. It depends on something that is not recorded: Math.random, the clock (set \`clock: 'recorded'\`), state that trials share (set \`isolate: true\`), or a model that is not behind HTTP.`;
}

/** One trial may make a download for all. When every question's trial makes do with less, its requests are cached. */
function cachesRequests(seconds: readonly SecondRun[]): boolean {
  const hasLost = ({ trial, again }: SecondRun): boolean =>
    isSameResult(trial, again) && evidenceCount(again) < evidenceCount(trial);
  return new Set(seconds.map(({ question }) => question)).size >= TRIALS_A_CONFIG && seconds.every(hasLost);
}

/**
 * Executes a few of a command's trials again, the last first, and says which will not reproduce and why. `records` is
 * for trials that were just recorded, which are also shown tomorrow's date.
 */
export async function prove(
  session: Session,
  executed: readonly FirstRun[],
  { generation, records }: { generation: number; records: boolean },
): Promise<Proof> {
  const sound = executed.filter(isSound).sort((a, b) => Math.abs(a.trial.id) - Math.abs(b.trial.id));
  const byConfig = [...groupBy(sound, ({ spec }) => spec.config.name).values()];
  const picked = records ? byConfig.flatMap(sampleOf) : suspectsOf(sound);
  const seconds = picked.length > 0 ? await runAgain(session, picked.reverse(), { generation, proves: records }) : [];

  const states = seconds.map((second) => sharedStateIn(session, second, executed));
  // The trial that made other trials' searches looks as if it had a cache.
  const state = states.find((found) => found?.cause === 'queue') ?? states.find((found) => found);
  const cached =
    !state && cachesRequests(seconds) ? `It made fewer requests. ${fixFor('cache', session.scenario)}` : undefined;
  const faults = seconds.flatMap((second, at) => {
    const fault = states[at]
      ? 'It shares state with other trials.'
      : (faultOf(second, session.scenario.settings.clock === 'real') ?? cached);
    return fault ? `Question ${second.question.id} of "${second.spec.config.name}" will not reproduce. ${fault}` : [];
  });
  return { reproduction: { checked: seconds.length, faults: faults.reverse() }, problems: state ? [state] : [] };
}
