import { InputError } from '../domain/errors.ts';
import { isProbability } from './sample.ts';

/**
 * Holm's step-down correction, in the order given.
 * @example holm([0.01, 0.04, 0.03]) // [0.03, 0.06, 0.06]
 */
export function holm(pValues: readonly number[]): number[] {
  if (!pValues.every(isProbability)) throw new InputError('A p value is a number from 0 to 1.');
  const adjusted = [...pValues];
  let highest = 0;
  const ranked = pValues.map((p, index) => ({ p, index })).sort((a, b) => a.p - b.p);
  for (const [rank, { p, index }] of ranked.entries()) {
    highest = Math.max(highest, Math.min(1, p * (pValues.length - rank)));
    adjusted[index] = highest;
  }
  return adjusted;
}
