import type { Contrast, QuestionRow } from '../../analysis/comparison.ts';
import type { Report } from '../../analysis/report.ts';
import { sameAnswer } from '../../domain/answer.ts';
import { scoreIn } from './answers.ts';

/** Two ways of reaching one forecast can differ by this much. */
const ROUNDING = 1e-14;

export function forecastOf(row: QuestionRow, config: string): QuestionRow['forecasts'][number] | undefined {
  return row.forecasts.find((forecast) => forecast.config === config);
}

/** A question's part in a difference. The parts sum to it; there are none where there is no difference to report. */
export function partOf(row: QuestionRow, { baseline, candidate, difference, questions }: Contrast): number | null {
  const [before, after] = [scoreIn(forecastOf(row, baseline)), scoreIn(forecastOf(row, candidate))];
  if (difference === null || before == null || after == null) return null;
  return Math.abs(after - before) < ROUNDING ? 0 : (after - before) / questions;
}

/** The question that pushed furthest in the direction of the difference. */
export function largestPart(rows: QuestionRow[], contrast: Contrast): QuestionRow | undefined {
  const push = (row: QuestionRow | undefined): number =>
    row ? (partOf(row, contrast) ?? 0) * Math.sign(contrast.difference ?? 0) : 0;
  return rows.reduce<QuestionRow | undefined>((most, row) => (push(row) > push(most) ? row : most), undefined);
}

/** How far apart two sides are on a question: by score, or by answer while there is none. */
function gap(row: QuestionRow, { baseline, candidate }: Contrast): number {
  const [before, after] = [forecastOf(row, baseline), forecastOf(row, candidate)];
  if (before?.status === 'failed' || after?.status === 'failed') return Number.MAX_VALUE;
  const [from, to] = [scoreIn(before), scoreIn(after)];
  if (from !== null && to !== null) return Math.abs(to - from);
  if (row.kind) return Number(!sameAnswer(before?.answer, after?.answer));
  return Math.abs((after?.probability ?? 0) - (before?.probability ?? 0));
}

/**
 * The questions in the order that a reader will want them, so that what is cut to fit is what matters least. Every
 * comparison takes its turn: a small difference keeps its leading questions beside a large one.
 */
export function byImportance({ rows, comparisons, problems, higherIsBetter }: Report): QuestionRow[] {
  const best = higherIsBetter
    ? rows.reduce((top, row) => Math.max(top, scoreIn(row.forecasts[0]) ?? top), -Infinity)
    : 0;
  const loss = ({ forecasts: [only] }: QuestionRow): number =>
    only?.status === 'failed' ? Number.MAX_VALUE : Math.abs((scoreIn(only) ?? best) - best);
  const weights =
    comparisons.length > 0 ? comparisons.map((contrast) => (row: QuestionRow) => gap(row, contrast)) : [loss];
  const troubled = new Set(problems.flatMap(({ questions }) => questions));
  const rankings = [(row: QuestionRow) => Number(troubled.has(row.question)), ...weights].map((weigh) =>
    rows
      .map((row) => ({ row, weight: weigh(row) }))
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => b.weight - a.weight),
  );
  const inTurn = rows.flatMap((_, place) => rankings.flatMap((ranking) => ranking[place]?.row ?? []));
  return [...new Set([...inTurn, ...rows])];
}
