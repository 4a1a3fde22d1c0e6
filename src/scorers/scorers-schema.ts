import * as z from 'zod';
import { InputError } from '../domain/errors.ts';
import type { Scorer, ScorerFunction } from '../domain/scorer.ts';
import { functionOf, knownKeys } from '../domain/validate.ts';
import { isBuiltIn } from '../kinds/metrics.ts';
import { rubricJudge, rubricSchema } from './rubric-judge.ts';

const run = functionOf<ScorerFunction<'mixed'>>();

export const scorersSchema = z
  .record(
    z.string().regex(/^[\p{L}\p{N}][\p{L}\p{N}_. -]*$/u),
    z.union(
      [run, knownKeys({ run, higherIsBetter: z.boolean().optional() }), rubricSchema],
      'give a function, { run, higherIsBetter }, or a judge as { model, rubric }',
    ),
    'give the scorers by plain names, as { correct: fn }',
  )
  .default({})
  .describe('Your own metrics, by name.');

export type ResolvedScorer = Scorer<'mixed'> & { higherIsBetter: boolean };

function resolveScorer(given: z.output<typeof scorersSchema>[string]): ResolvedScorer {
  if (typeof given === 'function')
    return { run: given, higherIsBetter: Reflect.get(given, 'higherIsBetter') !== false };
  if ('rubric' in given) return { run: rubricJudge(given), higherIsBetter: true };
  return { run: given.run, higherIsBetter: given.higherIsBetter ?? true };
}

export function resolveScorers(given: z.output<typeof scorersSchema>, place: string): Map<string, ResolvedScorer> {
  const taken = Object.keys(given).find(isBuiltIn);
  if (taken !== undefined)
    throw new InputError(`${place}: scorers: "${taken}" is a built-in metric. Choose another name.`);
  return new Map(Object.entries(given).map(([name, scorer]) => [name, resolveScorer(scorer)]));
}
