import { type AnswerValue, answerFields } from '../domain/answer.ts';
import { InputError, messageOf } from '../domain/errors.ts';
import type { Answer } from '../domain/pipeline.ts';
import type { Question } from '../domain/question.ts';
import type { Forecast, Run } from '../domain/run.ts';
import type { Trial } from '../domain/trial.ts';
import { aggregateAnswers } from '../kinds/aggregate.ts';
import { ensembleOf } from '../kinds/members.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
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

/** A trial that answered, as a stage is shown it. */
export function answerOf({ answer, rationale, confidence, details }: Trial): Answer<'mixed'> {
  return {
    ...answerFields(answer as AnswerValue),
    ...(rationale !== null && { rationale }),
    ...(confidence !== null && { confidence }),
    ...(details !== null && { details }),
  };
}

export const answering = (trials: readonly Trial[]): (Trial & { answer: AnswerValue })[] =>
  ensembleOf(trials)
    .members.filter((trial): trial is Trial & { answer: AnswerValue } => trial.answer !== null)
    .sort((a, b) => a.member - b.member);

/** The configuration's rule over its members' answers; null where there are none. */
export function aggregateOf(
  { name, aggregation, factors }: ResolvedConfig,
  question: Question,
  members: readonly Trial[],
): AnswerValue | null {
  try {
    return aggregateAnswers(aggregation, answering(members), ensembleOf(members, factors.members).size, question);
  } catch (error) {
    throw new InputError(`configs.${name}.aggregation, on question "${question.id}": ${messageOf(error)}`, {
      cause: error,
    });
  }
}
