// A CDF holds the chance of a value up to each point of an even grid over positions 0 to 1, joined by straight lines.
import { clamp } from '../../scoring/log-odds.ts';
import { mean, sum } from '../../scoring/moments.ts';

type Cdf = readonly number[];

export const onGrid = (steps: number, chanceAt: (position: number) => number): number[] =>
  Array<number>(steps + 1)
    .fill(0)
    .map((_, at) => chanceAt(at / steps));

export function chanceUpTo(cdf: Cdf, position: number): number {
  const place = clamp(position, 0, 1) * (cdf.length - 1);
  const at = Math.min(Math.floor(place), cdf.length - 2);
  const [from, to] = [cdf[at] as number, cdf[at + 1] as number];
  return Math.min(to, from + (to - from) * (place - at));
}

/** The first position at which the CDF reaches `level`; infinite where that is outside the range. */
export function quantile(cdf: Cdf, level: number): number {
  const at = cdf.findIndex((chance) => chance >= level);
  if (at < 0) return Infinity;
  if (at === 0) return level < (cdf[0] as number) ? -Infinity : 0;
  const [from, to] = [cdf[at - 1] as number, cdf[at] as number];
  return (at - 1 + (level - from) / (to - from)) / (cdf.length - 1);
}

/** Below the range, each step within it, and above it. */
export function massesOf(cdf: Cdf): number[] {
  return [...cdf, 1].map((chance, at) => chance - (cdf[at - 1] ?? 0));
}

export function fromMasses(masses: readonly number[]): number[] {
  let total = 0;
  const running = masses.map((mass) => (total += mass));
  return running.slice(0, -1).map((chance) => chance / total);
}

/**
 * The continuous ranked probability score, the integral over 0 to 1 of (F(x) - [x >= z])^2, for an outcome at position
 * z. That is the integral of (1 - F)^2 over all, plus that of 2F - 1 up to z; both are exact for straight lines.
 */
export function crps(cdf: Cdf): (position: number) => number {
  const steps = cdf.length - 1;
  const ends = cdf.slice(1).map((to, at) => [cdf[at] as number, to] as const);
  const whole = sum(ends.map(([from, to]) => ((1 - from) ** 2 + (1 - from) * (1 - to) + (1 - to) ** 2) / 3));
  let area = 0;
  const upTo = [0, ...ends.map(([from, to]) => (area += from + to - 1))];
  return (position) => {
    const place = clamp(position, 0, 1) * steps;
    const at = Math.floor(place);
    const rest = (place - at) * ((cdf[at] as number) + chanceUpTo(cdf, position) - 1);
    return Math.max(0, (whole + (upTo[at] as number) + rest) / steps);
  };
}

/**
 * The same where each step is one value, for the outcome at `index` of `massesOf`. The CDF then jumps in the middle of a
 * step. Straight lines would charge a certain and right answer, and reward one that is bolder than its belief.
 */
export function discreteCrps(cdf: Cdf): (index: number) => number {
  const steps = cdf.length - 1;
  const widthAt = (edge: number): number => (edge === 0 || edge === steps ? 0.5 : 1) / steps;
  let score = sum(cdf.map((chance, edge) => widthAt(edge) * (1 - chance) ** 2));
  const scores = [score, ...cdf.map((chance, edge) => (score += widthAt(edge) * (2 * chance - 1)))];
  return (index) => Math.max(0, scores[index] as number);
}

const HALVINGS = 40;

/** Averages the quantiles within the range (Vincent's method). Outside it there are none, so there the chances are averaged. */
export function meanOfQuantiles(cdfs: readonly Cdf[]): number[] {
  const [first = []] = cdfs;
  const [below, notAbove] = [mean(cdfs.map((cdf) => cdf[0] as number)), mean(cdfs.map((cdf) => cdf.at(-1) as number))];
  const within = cdfs.flatMap((cdf) => {
    const [low, high] = [cdf[0] as number, cdf.at(-1) as number];
    return high > low ? [cdf.map((chance) => (chance - low) / (high - low))] : [];
  });
  return onGrid(first.length - 1, (position) => {
    if (position === 0 || within.length === 0) return below;
    if (position === 1) return notAbove;
    let level = 0;
    for (let halving = 1; halving <= HALVINGS; halving++) {
      const higher = level + 2 ** -halving;
      if (mean(within.map((cdf) => quantile(cdf, higher))) <= position) level = higher;
    }
    return below + level * (notAbove - below);
  });
}
