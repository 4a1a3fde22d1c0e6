import * as z from 'zod';
import { knownKeys, oneOf, validate } from '../domain/validate.ts';
import { DEFAULT_MARGIN, METRICS, type Metric } from './loss.ts';
import { type Criterion, correctTogether, type PairedTest, pairedTest } from './paired-test.ts';
import { scoreForecastPair } from './pairs.ts';
import { checkLength, checkProbabilities, checkSample, type Numbers } from './sample.ts';

/** For each question, a probability or a list of them, one a repeat. */
export type RepeatedForecasts = ArrayLike<number | readonly number[]>;

export interface ForecastComparison {
  outcomes: Numbers;
  baseline: RepeatedForecasts;
  candidates: readonly RepeatedForecasts[];
  /** Questions with the same label count as one in the interval. */
  clusters?: ArrayLike<string | number | undefined>;
  metric?: Metric;
  margin?: number;
  /** Intervals and verdicts that stay valid however often one looks as outcomes arrive. */
  sequential?: boolean;
}

const criterionSchema = knownKeys({
  metric: oneOf('metric', METRICS).default('brier'),
  margin: z.number().min(0).optional(),
  sequential: z.boolean().optional(),
});

function criterionOf(
  options: { metric?: string | undefined; margin?: number | undefined; sequential?: boolean | undefined },
  place: string,
): Criterion {
  const { metric, margin, sequential } = validate(criterionSchema, options, place);
  return { metric, margin: margin ?? DEFAULT_MARGIN[metric], ...(sequential && { sequential }) };
}

function repeatsOf(forecasts: RepeatedForecasts, outcomes: Numbers): number[][] {
  const repeats = Array.from(forecasts ?? [], (entry) => [entry].flat());
  checkSample(
    repeats.map(([first]) => first as number),
    outcomes,
  );
  for (const probabilities of repeats) checkProbabilities(probabilities);
  return repeats;
}

/**
 * Each candidate against the baseline, paired by question and corrected for the number of candidates.
 * @example const [{ difference, interval, verdict }] = compareForecasts({ outcomes, baseline, candidates: [terse] });
 */
export function compareForecasts({
  outcomes,
  baseline,
  candidates,
  clusters,
  ...options
}: ForecastComparison): PairedTest[] {
  const criterion = criterionOf(options, 'compareForecasts');
  const from = repeatsOf(baseline, outcomes);
  if (clusters) checkLength('clusters', clusters, from.length);
  const tests = candidates.map((candidate) => {
    const questions = repeatsOf(candidate, outcomes).map((to, i) => ({
      baseline: from[i] as number[],
      candidate: to,
      outcome: outcomes[i] as number,
      cluster: clusters?.[i] ?? undefined,
    }));
    return pairedTest(
      questions.map((question) => scoreForecastPair(question, criterion.metric)),
      criterion,
    );
  });
  return correctTogether(tests);
}
