import { mean } from './moments.ts';

/**
 * Cohen's kappa, 1 - observed disagreement / that expected by chance. Disagreement is the squared gap (Cohen, 1968), so
 * that it suits any scale; on 0 and 1 that is the plain kappa. Null where both always give the one same score.
 */
export function kappa(pairs: readonly (readonly [number, number])[]): number | null {
  const [first] = pairs;
  if (!first || pairs.every(([a, b]) => a === first[0] && b === first[0])) return null;
  const [meanA, meanB] = [mean(pairs.map(([a]) => a)), mean(pairs.map(([, b]) => b))];
  const byChance = mean(pairs.map(([a, b]) => (a - meanA) ** 2 + (b - meanB) ** 2)) + (meanA - meanB) ** 2;
  return 1 - mean(pairs.map(([a, b]) => (a - b) ** 2)) / byChance;
}
