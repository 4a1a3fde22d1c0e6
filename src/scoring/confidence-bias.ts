import { twoSidedP } from './distributions.ts';
import { groupBy } from './group-by.ts';

/** What a forecast expected, such as its likeliest outcome: the chance that it gave, and from 0 to 1 whether it held. */
export interface Claim {
  chance: number;
  held: number;
  cluster?: string | null | undefined;
}

export interface ConfidenceBias {
  meanChance: number;
  hitRate: number;
  /** Null where chance explains the gap between the two, at the 5% level. */
  bias: 'over' | 'under' | null;
}

/**
 * A score test of whether claims hold as often as they were said to. Its variance is the larger of that of
 * independent calibrated forecasts and the clusters' own, so neither a run of luck nor related questions decide it.
 */
export function confidenceBias(claims: readonly Claim[]): ConfidenceBias | null {
  if (claims.length === 0) return null;
  const sum = <Item>(items: readonly Item[], of: (item: Item) => number): number =>
    items.reduce((total, item) => total + of(item), 0);
  const surplusOf = (some: readonly Claim[]): number => sum(some, ({ chance, held }) => held - chance);
  const clusters = [...groupBy(claims, ({ cluster }, index) => cluster ?? index).values()];
  const variance = Math.max(
    sum(claims, ({ chance }) => chance * (1 - chance)),
    sum(clusters, (cluster) => surplusOf(cluster) ** 2),
  );
  const surplus = surplusOf(claims);
  const isClear =
    clusters.length > 1 && variance > 0 && twoSidedP(surplus / Math.sqrt(variance), clusters.length - 1) < 0.05;
  const direction = surplus < 0 ? 'over' : 'under';
  return {
    meanChance: sum(claims, ({ chance }) => chance) / claims.length,
    hitRate: sum(claims, ({ held }) => held) / claims.length,
    bias: isClear ? direction : null,
  };
}
