import { InputError } from '../domain/errors.ts';

function choose(n: number, k: number): number {
  return k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k;
}

/** The factors, by index, that a combination changes: bit i of the combination is factor i. */
export function factorsIn(combination: number, factorCount: number): number[] {
  return Array.from({ length: factorCount }, (_, factor) => factor).filter((factor) => combination & (1 << factor));
}

/**
 * Each factor's effect, averaged over every order in which the factors could be changed. `values[c]` is the score of
 * combination c. The shares sum to the last value minus the first.
 * @example shapleyShares([0, 1, 2, 5]) // [2, 3]
 */
export function shapleyShares(values: readonly number[]): number[] {
  const count = Math.log2(values.length);
  if (!Number.isInteger(count) || count < 1 || !values.every(Number.isFinite)) {
    throw new InputError('Shapley shares take a finite value for each of 2, 4, 8, ... combinations.');
  }
  return Array.from({ length: count }, (_, factor) => {
    let share = 0;
    for (const [combination, without] of values.entries()) {
      if (combination & (1 << factor)) continue;
      const effect = (values[combination | (1 << factor)] as number) - without;
      share += effect / (count * choose(count - 1, factorsIn(combination, count).length));
    }
    return share;
  });
}
