import { InputError, messageOf } from '../domain/errors.ts';
import type { Answer } from '../domain/pipeline.ts';
import type { Forecast, Run, Trial } from '../domain/run.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { aggregate } from '../scoring/aggregation.ts';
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

export function answerOf({ probability, rationale, confidence, details }: Trial): Answer {
  return {
    probability: probability ?? Number.NaN,
    ...(rationale !== null && { rationale }),
    ...(confidence !== null && { confidence }),
    ...(details !== null && { details }),
  };
}

type MemberAnswer = Answer & { member: number };

export const answersOf = (trials: Trial[]): MemberAnswer[] =>
  trials
    .filter(({ status }) => status === 'ok')
    .map((trial) => ({ ...answerOf(trial), member: trial.member }))
    .sort((a, b) => a.member - b.member);

/** The configuration's rule over its members' answers; null where there are none. */
export function aggregateOf(
  { name, aggregation, factors }: ResolvedConfig,
  question: string,
  members: MemberAnswer[],
): number | null {
  try {
    return aggregate(aggregation, members, factors.members);
  } catch (error) {
    throw new InputError(`configs.${name}.aggregation, on question "${question}": ${messageOf(error)}`, {
      cause: error,
    });
  }
}
