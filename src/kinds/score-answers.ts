import type { AnswerValue } from '../domain/answer.ts';
import type { Question } from '../domain/question.ts';
import { kindOf } from './index.ts';
import { meanOfLists } from './pools.ts';

/** By metric, a score for each answer. There are none until the question has an outcome. */
export function scoreAnswers(answers: readonly (AnswerValue | null)[], question: Question): Record<string, number[]> {
  const { outcome } = question;
  const scores: Record<string, number[]> = {};
  if (outcome === undefined) return scores;
  for (const [metric, score] of Object.entries(kindOf(question).metrics)) {
    scores[metric] = answers.map((answer) => (answer === null ? 0 : score(answer, question)(outcome)));
  }
  return scores;
}

export const hasMetric = (question: Question, metric: string): boolean =>
  Object.hasOwn(kindOf(question).metrics, metric);

/** For each possible outcome, the chance that these repeats gave it and the score that it would bring. Text has none. */
export function prospectsOf(
  answers: readonly (AnswerValue | null)[],
  question: Question,
  metric: string,
): { chances: number[]; scores: number[] } | undefined {
  const { distribution, metrics } = kindOf(question);
  const score = hasMetric(question, metric) ? metrics[metric] : undefined;
  const given = answers.filter((answer) => answer !== null);
  if (!distribution || !score || given.length < answers.length) return undefined;
  const outcomes = distribution.outcomes(question);
  return {
    chances: meanOfLists(given.map((answer) => distribution.chances(answer, question))),
    scores: meanOfLists(given.map((answer) => outcomes.map(score(answer, question)))),
  };
}

/** The outcome of a yes-or-no question, and of no other: a verdict takes several of each. */
export function yesOrNo(question: Question): number | undefined {
  return kindOf(question).name === 'binary' ? (question.outcome as number | undefined) : undefined;
}
