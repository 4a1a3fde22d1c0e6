import { sum } from '../../scoring/moments.ts';
import type { Contrast } from '../comparison.ts';
import { totalTally } from '../run-usage.ts';
import { attributeRuns, type Combinations } from './attribute-runs.ts';
import type { Attribution } from './attribution.ts';

const PATHS = ['searching', 'reasoning'] as const;
const OPENED_MORE =
  "Given the other's results, a side opens pages that were never recorded. Add --top-up to this command to get them.";

/**
 * Adds the split into what was found and what was made of it. `runs` are `from`, `from` with the documents of `to`,
 * `to` with the documents of `from`, and `to`: two factors like any others, so each gets its Shapley share.
 */
export function withPaths(attribution: Attribution, swapped: Omit<Combinations, 'factors'>): Attribution {
  const { factors, trusted, reasons, modelCalls } = attributeRuns({ ...swapped, factors: PATHS });
  const endsPaid = [swapped.runs[0], swapped.runs.at(-1)].map((run) => (run ? totalTally(run).modelCalls.live : 0));
  const hasMiss = swapped.runs.some((run) => totalTally(run).evidence.missed > 0);
  return {
    ...attribution,
    trusted: attribution.trusted && trusted,
    reasons: [
      ...new Set([...attribution.reasons, ...reasons, ...(attribution.trusted && hasMiss ? [OPENED_MORE] : [])]),
    ],
    modelCalls: { live: attribution.modelCalls.live + modelCalls.live - sum(endsPaid) },
    paths: PATHS.map((path, at) => {
      const { share = null, interval = null, p = null } = factors[at] ?? {};
      return { path, share, interval, p };
    }),
  };
}

/** Where the pool stood in for searches that it does not cover, the share of searching would be the pool's doing. */
export function withoutPaths(attribution: Attribution, { reasons, support }: Contrast): Attribution {
  const paths = PATHS.map((path) => ({ path, share: null, interval: null, p: null }));
  return {
    ...attribution,
    trusted: false,
    reasons: [...attribution.reasons, ...(support?.doubt ? reasons.slice(0, 1) : [])],
    paths,
  };
}
