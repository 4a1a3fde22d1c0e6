import type { Forecast, Run, Trial } from '../../domain/run.ts';
import { type Aggregation, aggregate } from '../../scoring/aggregation.ts';
import { groupBy } from '../../scoring/group-by.ts';

/** `Math.exp` and its kin may differ in the last digit from one Node to another. */
const ROUNDING = 1e-12;

function same(a: number | null, b: number | null): boolean {
  return a === null || b === null ? a === b : Math.abs(a - b) <= ROUNDING;
}

function faultOf(forecast: Forecast, trials: Trial[], { factors, command }: Run): string | undefined {
  const members = trials.filter(({ stage }) => stage === null).sort((a, b) => a.member - b.member);
  if (forecast.status === 'failed') return forecast.probability === null ? undefined : 'has a probability but failed';
  if (trials.some(({ status }) => status === 'failed')) return 'stands although one of its trials failed';
  if (members.length !== factors.members) return `has ${members.length} of its ${factors.members} members' trials`;
  // A user's function is text in the file, and is never run. An imported aggregate was worked out elsewhere.
  if (factors.aggregation.rule !== 'function' && command !== 'import') {
    const answers = members.flatMap(({ member, probability, confidence }) =>
      probability === null ? [] : [{ member, probability, ...(confidence !== null && { confidence }) }],
    );
    const expected = aggregate(factors.aggregation as Aggregation, answers, factors.members);
    if (!same(expected, forecast.aggregate))
      return `has the aggregate ${forecast.aggregate}, but its trials give ${expected}`;
  }
  const unfounded = forecast.stages.find(
    ({ stage, probability }) => !trials.some((trial) => trial.stage === stage && trial.probability === probability),
  );
  if (unfounded) return `differs from the trial of its stage ${JSON.stringify(unfounded.stage)}`;
  const last = forecast.stages.at(-1)?.probability ?? forecast.aggregate;
  if (forecast.status === 'ok' && forecast.probability !== last) return `is ${forecast.probability}, not ${last}`;
  return undefined;
}

/** Each stored forecast of a finished run against the trials that it was made from. */
export function* forecastFaults(run: Run): Generator<string> {
  const placeOf = ({ question, repeat }: Forecast | Trial): string => `${JSON.stringify(question)}, repeat ${repeat}`;
  const trials = groupBy(run.trials, placeOf);
  for (const forecast of run.forecasts) {
    const fault = faultOf(forecast, trials.get(placeOf(forecast)) ?? [], run);
    if (fault) yield `In run ${run.id} (${run.config}), the forecast of question ${placeOf(forecast)}, ${fault}`;
  }
}
