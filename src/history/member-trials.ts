import type { Forecast, Run, Trial } from '../domain/run.ts';
import { groupBy } from '../scoring/group-by.ts';

const placeOf = ({ question, repeat }: Forecast | Trial): string => `${repeat} ${question}`;

/** Finds the members' trials, without the stages', behind each forecast of a run. */
export function memberTrials({ trials }: Run): (forecast: Forecast) => Trial[] {
  const members = groupBy(
    trials.filter(({ stage }) => stage === null),
    placeOf,
  );
  return (forecast) => members.get(placeOf(forecast)) ?? [];
}
