import type { NumericAnswer } from '../../domain/answer.ts';
import type { Question } from '../../domain/question.ts';
import { sum } from '../../scoring/moments.ts';
import type { Bars, Distribution } from '../kind.ts';
import { labelAt, rangeOf, scaleOf } from './range.ts';

const MOST_BARS = 25;

/** A bar for each open end, and between them the steps in a few equal groups. */
export function numericBars(
  { chances, indexOf }: Distribution<NumericAnswer>,
  question: Question,
): Bars<NumericAnswer> {
  const range = rangeOf(question);
  const { steps } = scaleOf(range);
  const width = Math.ceil(steps / MOST_BARS);
  const within = Array.from({ length: Math.ceil(steps / width) }, (_, bar) => {
    const [from, to] = [bar * width, Math.min(steps, (bar + 1) * width)];
    // A whole number lies in the middle of its step.
    const inset = range.step ? 0.5 : 0;
    const ends = new Set([labelAt(range, (from + inset) / steps), labelAt(range, (to - inset) / steps)]);
    return { label: [...ends].join(' to '), first: from + 1, last: to };
  });
  const bars = [
    ...(range.openBelow ? [{ label: `below ${labelAt(range, 0)}`, first: 0, last: 0 }] : []),
    ...within,
    ...(range.openAbove ? [{ label: `above ${labelAt(range, 1)}`, first: steps + 1, last: steps + 1 }] : []),
  ];
  const index = question.outcome === undefined ? -1 : indexOf(question.outcome, question);
  return {
    labels: bars.map(({ label }) => label),
    happened: bars.findIndex(({ first, last }) => index >= first && index <= last),
    heights(answer) {
      const masses = chances(answer, question);
      return bars.map(({ first, last }) => sum(masses.slice(first, last + 1)));
    },
  };
}
