import { effectiveClusters, jackknifeError } from './clustered-mean.ts';
import { tQuantile, Z_95 } from './distributions.ts';
import { clamp } from './log-odds.ts';
import { mean, sum } from './moments.ts';
import { differencesOf, type Pair } from './pairs.ts';
import type { Interval } from './wilson.ts';

/** The fewest clusters in all, and with each outcome, that can carry a verdict. docs/statistics.md has the measurements. */
const FEWEST = 5;

interface Shape {
  mean: number;
  error: number;
  skewness: number;
}

/**
 * How the mean difference would be distributed if outcomes were drawn with these chances. Unlike the sample's own
 * spread, it counts the upsets that have not happened yet. A cluster that resolved all one way may be one event.
 */
function ifChancesWere(clusters: readonly Pair[][], chanceOf: (pair: Pair) => number): Shape {
  let [count, expected, variance, third] = [0, 0, 0, 0];
  for (const pairs of clusters) {
    const spreads = pairs.map((pair) => {
      const [chance, stake] = [chanceOf(pair), pair.ifYes - pair.ifNo];
      expected += pair.ifNo + chance * stake;
      third += stake ** 3 * chance * (1 - chance) * (1 - 2 * chance);
      return stake * Math.sqrt(chance * (1 - chance));
    });
    const oneEvent = pairs.every((pair) => pair.outcome === pairs[0]?.outcome);
    variance += Math.max(sum(spreads.map((spread) => spread ** 2)), oneEvent ? sum(spreads) ** 2 : 0);
    count += pairs.length;
  }
  return { mean: expected / count, error: Math.sqrt(variance) / count, skewness: third / variance ** 1.5 || 0 };
}

/** An interval that holds up where differences are skewed or clusters unequal. It takes two clusters. */
export function cautiousInterval(clusters: readonly Pair[][], difference: number, fitError: number): Interval {
  const modelled = ifChancesWere(clusters, (pair) => (mean(pair.baseline) + mean(pair.candidate)) / 2);
  const error = Math.hypot(Math.max(modelled.error, jackknifeError(differencesOf(clusters), difference)), fitError);
  const t = tQuantile(0.975, Math.max(1, effectiveClusters(clusters) - 1));
  // The Cornish-Fisher shift of a t statistic, applied only to the end that it moves outward.
  const shift = (clamp(modelled.skewness, -1, 1) * (2 * Z_95 ** 2 + 1)) / 6;
  return [difference - (t - Math.min(0, shift)) * error, difference + (t + Math.max(0, shift)) * error];
}

/** What the messages call a cluster. */
function unitOf(clusters: readonly (readonly unknown[])[]): string {
  return clusters.every((members) => members.length === 1) ? 'questions' : 'clusters';
}

/** Why these questions cannot carry any verdict, if they cannot. */
export function tooFew(clusters: readonly (readonly { outcome: number }[])[]): string | undefined {
  const unit = unitOf(clusters);
  if (clusters.length < FEWEST) return `Too few ${unit} for a verdict: ${clusters.length}, where it takes ${FEWEST}.`;
  const effective = effectiveClusters(clusters);
  if (effective < FEWEST - 0.5) {
    return `Too few clusters for a verdict: the ${clusters.length} are so unequal that they count as ${effective.toFixed(1)}, where it takes ${FEWEST}.`;
  }
  const [no = 0, yes = 0] = [0, 1].map(
    (side) => clusters.filter((rows) => rows.some((row) => row.outcome === side)).length,
  );
  if (Math.min(no, yes) >= FEWEST) return undefined;
  return `Too few of one outcome for a verdict: of ${clusters.length} ${unit}, ${yes} had a yes and ${no} a no, where it takes ${FEWEST} of each.`;
}

/**
 * A bolder forecaster gains a little on most questions and loses a lot on a rare upset, so a sample with hardly any
 * upsets shows a small, steady, false lead. That happens with balanced outcomes too. The lead is believed only if it
 * would be surprising were the trailing side's probabilities exactly right.
 */
export function tooFewUpsets(clusters: readonly Pair[][], difference: number): string | undefined {
  const upsets = clusters.filter((pairs) => pairs.some((pair) => pair.difference * difference < 0)).length;
  if (upsets >= FEWEST) return undefined;
  const trailing = difference < 0 ? 'baseline' : 'candidate';
  const expected = ifChancesWere(clusters, (pair) => mean(pair[trailing]));
  if (Math.abs(difference - expected.mean) > Z_95 * expected.error) return undefined;
  return (
    `Too few upsets to say which is better: ${upsets} of ${clusters.length} ${unitOf(clusters)} went the ${trailing}'s way, ` +
    `which would be no surprise even if the ${trailing}'s probabilities were exactly right.`
  );
}
