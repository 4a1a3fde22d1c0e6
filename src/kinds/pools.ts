import type { AnswerValue } from '../domain/answer.ts';
import type { Question } from '../domain/question.ts';
import type { BoundRule } from '../scoring/aggregation.ts';
import { sum } from '../scoring/moments.ts';
import type { Distribution, MemberAnswer } from './kind.ts';

/** Rules for one probability that keep their meaning when applied to each option, or to each point of a CDF. */
export const POINTWISE_RULES = ['mean', 'median', 'trimmed-mean', 'weighted', 'confidence-weighted', 'single'];
export const LOG_RULES = ['log-pool', 'geometric-odds', 'extremize'];

/** So that one member's certainty is no veto, as for log-odds. */
const LEAST_RATIO = 1e-6;

export function normalised(weights: readonly number[]): number[] {
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

export function pointwise<Answer extends AnswerValue>(
  rule: BoundRule,
  members: readonly MemberAnswer<Answer>[],
  pointsOf: (answer: Answer) => number[],
): number[] | null {
  const points = members.map(({ answer }) => pointsOf(answer));
  const pooled = (points[0] ?? []).map((_, at) =>
    rule.combine(
      members.map(({ member, confidence }, i) => ({ member, confidence, probability: points[i]?.[at] ?? 0 })),
    ),
  );
  return pooled.includes(null) ? null : (pooled as number[]);
}

/** The geometric mean of some chances, moved `exponent` times as far from `even`, and scaled to sum to 1. */
export function logPool(panel: readonly number[][], even: readonly number[], exponent = 1): number[] {
  const logs = even.map((base, at) => {
    if (base === 0) return -Infinity;
    const ratios = panel.map((chances) => Math.log(Math.max(LEAST_RATIO, (chances[at] as number) / base)));
    return Math.log(base) + (exponent * sum(ratios)) / panel.length;
  });
  const highest = Math.max(...logs);
  return normalised(logs.map((log) => Math.exp(log - highest)));
}

export function combineLogs<Answer extends AnswerValue>(
  distribution: Distribution<Answer>,
  { options }: BoundRule,
  members: readonly MemberAnswer<Answer>[],
  question: Question,
): Answer {
  const panel = members.map(({ answer }) => distribution.chances(answer, question));
  const pooled = logPool(panel, distribution.evenChances(question), Number(options.exponent ?? 1));
  return distribution.fromChances(pooled, question);
}

export function meanOfLists([first = [], ...others]: readonly number[][]): number[] {
  if (others.length === 0) return first;
  return first.map(
    (value, at) => others.reduce((total, list) => total + (list[at] as number), value) / (others.length + 1),
  );
}
