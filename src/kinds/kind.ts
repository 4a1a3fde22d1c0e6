import { inspect } from 'node:util';
import type { AnswerValue } from '../domain/answer.ts';
import { InputError } from '../domain/errors.ts';
import { isRecord } from '../domain/json.ts';
import type { KindName, Outcome, Question } from '../domain/question.ts';
import type { BoundRule } from '../scoring/aggregation.ts';
import type { AnsweredQuestion, KindSummary } from './summary.ts';

/** A member that answered. Those that abstained are left out, so `member` may skip numbers. */
export interface MemberAnswer<Answer extends AnswerValue = AnswerValue> {
  member: number;
  answer: Answer;
  confidence?: number | null;
}

/** What a kind adds if its answers give a chance to each outcome. Every list is in the order of `outcomes`. */
export interface Distribution<Answer extends AnswerValue> {
  /** One of each that the answers can tell apart. */
  outcomes(question: Question): Outcome[];
  indexOf(outcome: Outcome, question: Question): number;
  chances(answer: Answer, question: Question): number[];
  /** Those of someone with no opinion. */
  evenChances(question: Question): number[];
  fromChances(chances: number[], question: Question): Answer;
}

/** A question's outcomes in few enough groups to draw. */
export interface Bars<Answer> {
  labels: string[];
  /** The place of the outcome's bar; -1 while there is none. */
  happened: number;
  heights(answer: Answer): number[];
}

/** One sort of question. Whatever reads throws an InputError with the fault and its fix; the caller adds the place. */
export interface QuestionKind<Answer extends AnswerValue = AnswerValue> {
  name: KindName;
  /** The fields that it adds to a question, checked and in their one form. */
  readFields(fields: Record<string, unknown>): Record<string, unknown>;
  readOutcome(value: unknown, question: Question): Outcome;
  /** `returned` is whatever a pipeline returned, unless that was an abstention. */
  readAnswer(returned: unknown, question: Question): Answer;
  /** Whether a stored answer is one to the question as it now stands. */
  fits(answer: AnswerValue, question: Question): boolean;

  /** The names of the aggregation rules that suit it, its default first. */
  rules: readonly string[];
  /** Null where no member that the rule listens to answered. */
  combine(rule: BoundRule, members: readonly MemberAnswer<Answer>[], question: Question): Answer | null;

  /** By name, its default first. */
  metrics: Record<string, Scorer<Answer>>;
  /** What stands in for an abstention, and how a sentence calls it. Null scores 0 on every metric. */
  noOpinion(question: Question): Answer | null;
  noOpinionIs: string;
  certainAndWrong(outcome: Outcome, question: Question): Answer | null;
  distribution?: Distribution<Answer>;
  /** How well calibrated some answers are, beyond their mean scores. */
  summarise?(answered: readonly AnsweredQuestion<Answer>[]): Partial<KindSummary>;

  /** One answer that stands for several repeats. */
  typical(answers: readonly Answer[], question: Question): Answer;
  /** In a few words. */
  describe(answer: Answer, question: Question): string;
  describeOutcome(outcome: Outcome): string;
  bars?(question: Question): Bars<Answer>;
}

/** In two steps, as one answer is often scored against every outcome. A method, so that kinds can share a list. */
export type Scorer<Answer> = {
  of(answer: Answer, question: Question): (outcome: Outcome) => number;
}['of'];

export const show = (value: unknown): string =>
  inspect(value, { depth: 1, maxStringLength: 200, maxArrayLength: 5, breakLength: Infinity });

/** To follow "The pipeline returned". */
export const wrongAnswer = (what: string, fix: string): InputError => new InputError(`${what}. ${fix}`);

/** The reason, where what was returned is an abstention. */
export function abstentionIn(returned: unknown): string | undefined {
  const abstain = isRecord(returned) ? returned.abstain : undefined;
  if (abstain === undefined || abstain === null || abstain === false) return undefined;
  return typeof abstain === 'string' ? abstain : 'no reason was given';
}
