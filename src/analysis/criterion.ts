import * as z from 'zod';
import type { ScenarioKind } from '../domain/question.ts';
import type { Study } from '../domain/study.ts';
import { knownKeys, validate } from '../domain/validate.ts';
import { metricsOf } from '../kinds/index.ts';
import { checkMetric, metricFacts } from '../kinds/metrics.ts';
import type { Criterion as AnyCriterion } from '../scoring/paired-test.ts';

/** What a comparison is judged by. Its metric is one of the kind's, or a scorer. */
export type Criterion = AnyCriterion<string> & { higherIsBetter: boolean };

export interface CriterionOptions {
  metric?: string | undefined;
  margin?: number | undefined;
  sequential?: boolean | undefined;
}

const optionsSchema = knownKeys({
  metric: z.string().optional(),
  margin: z.number().min(0).optional(),
  sequential: z.boolean().optional(),
});

export function criterionOf(
  options: CriterionOptions,
  { kind = 'binary', scorers = {} }: { kind?: ScenarioKind | undefined; scorers?: Study['scorers'] },
  place: string,
): Criterion {
  const known = [...metricsOf(kind), ...Object.keys(scorers)];
  const { metric = known[0] as string, margin, sequential } = validate(optionsSchema, options, place);
  checkMetric(metric, known, `${place}: metric`);
  const facts = metricFacts(metric, scorers);
  return {
    metric,
    margin: margin ?? facts.margin,
    higherIsBetter: facts.higherIsBetter,
    ...(sequential && { sequential }),
  };
}
