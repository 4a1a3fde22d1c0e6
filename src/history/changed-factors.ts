import { sameJson } from '../domain/json.ts';
import type { Factors } from '../domain/study.ts';

const FACTOR_NAMES = [
  'model',
  'prompt',
  'params',
  'members',
  'aggregation',
  'stages',
  'calibration',
  'evidence',
  'guards',
] as const satisfies readonly (keyof Factors)[];

export function changedFactors(from: Factors, to: Factors): (keyof Factors)[] {
  return FACTOR_NAMES.filter((factor) => !sameJson(from[factor], to[factor]));
}
