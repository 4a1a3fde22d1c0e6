import type { Json } from './json.ts';

export interface ChoiceAnswer {
  /** By option. They sum to 1. */
  probabilities: Record<string, number>;
}

export interface NumericAnswer {
  /** The probability of a value up to each point of an even grid over the question's range. */
  cdf: number[];
}

export interface TextAnswer {
  answer: Json;
}

/** An answer once it has been read, in a form that a pipeline may also return. Only its kind looks inside. */
export type AnswerValue = number | string | ChoiceAnswer | NumericAnswer | TextAnswer;

export type AnswerFields = { probability: number } | ChoiceAnswer | NumericAnswer | TextAnswer;

/** The answer as an object, beside which a rationale can stand. */
export function answerFields(answer: AnswerValue): AnswerFields {
  if (typeof answer === 'number') return { probability: answer };
  return typeof answer === 'string' ? { answer } : answer;
}

/** For the columns and JSON fields named `probability`, which are null for the other kinds. */
export function probabilityIn(answer: AnswerValue | null | undefined): number | null {
  return typeof answer === 'number' ? answer : null;
}

export type WithProbability<Holder> = Holder & { probability: number | null };

export function withProbability<Holder extends { answer: AnswerValue | null }>(
  holder: Holder,
): WithProbability<Holder> {
  return { ...holder, probability: probabilityIn(holder.answer) };
}

/** `Math.exp` and its kin may differ in the last digit from one Node to another, as may a sum taken in two orders. */
const ROUNDING = 1e-12;

/** Whether two answers are the same, but for rounding. */
export function sameAnswer(a: unknown, b: unknown): boolean {
  if (typeof a === 'number' && typeof b === 'number') return Math.abs(a - b) <= ROUNDING;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return a === b;
  if (Array.isArray(a) || Array.isArray(b))
    return (
      Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, at) => sameAnswer(item, b[at]))
    );
  const [ours, theirs] = [Object.entries(a), new Map(Object.entries(b))];
  return ours.length === theirs.size && ours.every(([key, value]) => sameAnswer(value, theirs.get(key)));
}
