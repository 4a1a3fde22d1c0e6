import type { QuestionRow } from '../../analysis/comparison.ts';
import type { AnswerValue } from '../../domain/answer.ts';
import { type KindName, type Outcome, type Question, withKind } from '../../domain/question.ts';
import { describeAnswer, KINDS } from '../../kinds/index.ts';
import { NONE } from '../figures.ts';
import { clip, oneLine } from '../plain-text.ts';

type RowForecast = QuestionRow['forecasts'][number];

/** A row holds all that a kind needs of its question. */
export function questionOfRow({ question: id, text, kind, options, range }: QuestionRow): Question {
  return withKind({ id, text, options, range }, kind);
}

export function answerIn(forecast: RowForecast | undefined): AnswerValue | null {
  return (forecast?.answer as AnswerValue | undefined) ?? forecast?.probability ?? null;
}

/** A report saved by an earlier release has only `loss`. */
export function scoreIn(forecast: RowForecast | undefined): number | null {
  return forecast?.score ?? forecast?.loss ?? null;
}

/** On one line of at most `length` characters. */
export function answerWords(answer: AnswerValue | null, question: Question, length = 80): string {
  return answer === null ? NONE : clip(oneLine(describeAnswer(answer, question)), length);
}

export function outcomeWords(outcome: Outcome | null | undefined, kind: KindName = 'binary'): string {
  if (outcome === null || outcome === undefined) return kind === 'text' ? 'none' : 'open';
  return KINDS[kind].describeOutcome(outcome);
}
