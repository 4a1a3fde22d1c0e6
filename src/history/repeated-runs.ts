import { sameJson } from '../domain/json.ts';
import { isSample, type Run } from '../domain/run.ts';
import { judgementKey } from '../domain/scorer.ts';
import { asShared, type Trial } from '../domain/trial.ts';
import type { Recording } from '../store/recording.ts';
import { behaviourOf, isSameRun } from './behaviour.ts';
import { historyOf } from './series.ts';
import { placeOf } from './trial-key.ts';

/** A run's trials by their place, its scorers' included. */
function trialsOf({ trials, judgements = [] }: Run): Map<string, Trial> {
  return new Map([
    ...trials.map((trial) => [placeOf(trial), trial] as const),
    ...judgements.map((one) => [judgementKey(one), one.trial] as const),
  ]);
}

function addsNothing(run: Run, stored: Run): boolean {
  const settings = ({ study, code, repeats, shard, problems }: Run): unknown => [study, code, repeats, shard, problems];
  const facts = (trial: Trial): unknown => [behaviourOf(trial), trial.details, trial.problems, asShared(trial).tally];
  const twins = trialsOf(stored);
  const isKnown = ([place, trial]: [string, Trial]): boolean => {
    const twin = twins.get(place);
    return twin !== undefined && sameJson(facts(trial), facts(twin));
  };
  return sameJson(settings(run), settings(stored)) && isSameRun(stored, run) && [...trialsOf(run)].every(isKnown);
}

/** Its own counts of what was served and paid for stay. */
function underIdsOf(stored: Run, run: Run): Run {
  const twins = trialsOf(stored);
  const renumber = (trial: Trial, place: string): Trial => ({ ...trial, id: (twins.get(place) as Trial).id });
  const judgements = run.judgements?.map((one) => ({ ...one, trial: renumber(one.trial, judgementKey(one)) }));
  return {
    ...run,
    ...{ id: stored.id, startedAt: stored.startedAt, finishedAt: stored.finishedAt },
    trials: run.trials.map((trial) => renumber(trial, placeOf(trial))),
    ...(judgements && { judgements }),
  };
}

/** Where each new run only repeats the one before it, so that no command could tell them apart: the runs under the old ids. */
export function asRepeats(recording: Recording, runs: readonly Run[]): Run[] | undefined {
  const stored = historyOf(recording).filter(({ id }) => !runs.some((run) => run.id === id));
  const repeats: Run[] = [];
  for (const run of runs) {
    const earlier = stored.filter((one) => isSample(one) === isSample(run));
    const last = earlier.findLast(({ config }) => config === run.config);
    // A recording on its own is judged by the study of its newest run.
    if (last?.code !== run.code || !sameJson(earlier.at(-1)?.study, run.study)) return undefined;
    const twin = recording.runs.loadSoFar(last.id);
    if (!addsNothing(run, twin)) return undefined;
    repeats.push(underIdsOf(twin, run));
  }
  return repeats;
}
