import type { NumericAnswer } from '../../domain/answer.ts';
import type { Outcome } from '../../domain/question.ts';
import { clamp } from '../../scoring/log-odds.ts';
import { mean } from '../../scoring/moments.ts';
import { wilsonInterval } from '../../scoring/wilson.ts';
import type { Distribution } from '../kind.ts';
import type { AnsweredQuestion, KindSummary } from '../summary.ts';

const BINS = 10;
const LEVELS = [0.5, 0.8, 0.9, 0.95];

/**
 * The probability integral transform: where in its forecast each outcome fell. An outcome is known only to its step,
 * or as past an end, so it is spread evenly over that part of the forecast (Czado, Gneiting and Held, 2009).
 */
export function summariseNumbers(
  { indexOf }: Distribution<NumericAnswer>,
  answered: readonly AnsweredQuestion<NumericAnswer>[],
): Pick<KindSummary, 'pit' | 'intervalCoverage'> {
  const spans = answered.map(({ question, answers }) => {
    const index = indexOf(question.outcome as Outcome, question);
    return answers.map(({ cdf }) => ({ low: cdf[index - 1] ?? 0, high: cdf[index] ?? 1 }));
  });
  const shareUpTo = (level: number): number => {
    if (level === 0) return 0;
    const of = ({ low, high }: { low: number; high: number }): number =>
      high > low ? clamp((level - low) / (high - low), 0, 1) : Number(level >= low);
    return mean(spans.map((repeats) => mean(repeats.map(of))));
  };
  return {
    pit: Array.from({ length: BINS }, (_, bin) => shareUpTo((bin + 1) / BINS) - shareUpTo(bin / BINS)),
    intervalCoverage: LEVELS.map((level) => {
      const observed = shareUpTo((1 + level) / 2) - shareUpTo((1 - level) / 2);
      return { level, observed, interval: wilsonInterval(observed * spans.length, spans.length) };
    }),
  };
}
