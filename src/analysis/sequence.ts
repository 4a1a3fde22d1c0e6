import * as z from 'zod';
import type { Question } from '../domain/question.ts';
import { confidenceSequence } from '../scoring/confidence-sequence.ts';
import { type LinePair, pairScores } from './pair-scores.ts';

/** The difference and its interval as they stood when `questions` had resolved. `day` is null where that is unknown. */
export const sequenceSchema = z.array(
  z.object({
    day: z.string().nullable(),
    questions: z.number(),
    difference: z.number(),
    interval: z.tuple([z.number(), z.number()]).nullable(),
  }),
);
export type Sequence = z.infer<typeof sequenceSchema>;

/** By question: when it was first given an outcome. */
export type Arrivals = ReadonlyMap<string, string>;

/** A question can resolve before its date, and its outcome be entered long after. */
function resolvedOn({ id, resolvesAt }: Question, arrivals: Arrivals | undefined): string | undefined {
  return [resolvesAt, arrivals?.get(id)]
    .filter((time) => time !== undefined)
    .sort()[0]
    ?.slice(0, 10);
}

/** A point for each day on which questions resolved. Without several days to go by, one for each question in turn. */
export function sequenceOf(lines: readonly LinePair[], metric: string, arrivals: Arrivals | undefined): Sequence {
  const dated = lines.flatMap((line) =>
    pairScores([line], metric).map((pair) => ({ pair, day: resolvedOn(line[0].question, arrivals) ?? '' })),
  );
  const days = new Set(dated.map(({ day }) => day));
  const byDay = days.size > 1 && !days.has('');
  if (byDay) dated.sort((a, b) => a.day.localeCompare(b.day));
  const looks = dated.flatMap(({ day }, at) => (byDay && dated[at + 1]?.day === day ? [] : at + 1));
  const pairs = dated.map(({ pair }) => pair);
  return confidenceSequence(pairs, looks).map((point) => ({
    day: (byDay && dated[point.questions - 1]?.day) || null,
    ...point,
  }));
}
