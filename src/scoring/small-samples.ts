// No correction to a standard error can see events that are not in the sample. These rules stand in for them.
import { NEGLIGIBLE } from './clustered-mean.ts';
import { Z_95 } from './distributions.ts';
import { clamp } from './log-odds.ts';
import { sum } from './moments.ts';
import { differenceOf, type Possibility, type ScorePair } from './pairs.ts';
import type { Interval } from './wilson.ts';

type Clusters<Row = ScorePair> = readonly (readonly Row[])[];

/** The fewest clusters of a kind whose spread can be believed. docs/statistics.md has the measurements. */
const FEWEST = 5;

interface Shape {
  mean: number;
  error: number;
  skewness: number;
}

const holding = <Row>(clusters: Clusters<Row>, test: (row: Row) => boolean): number =>
  clusters.filter((rows) => rows.some(test)).length;

const areForecasts = (clusters: Clusters): boolean =>
  clusters.every((pairs) => pairs.every((pair) => pair.possibilities));

/** What the messages call a cluster. */
function unitOf(clusters: Clusters<unknown>): string {
  return clusters.every((members) => members.length === 1) ? 'questions' : 'clusters';
}

/**
 * How the mean difference would be distributed if outcomes were drawn with these chances. Unlike the sample's own
 * spread, it counts the upsets that have not happened yet. A cluster that resolved all one way may be one event.
 */
function ifChancesWere(clusters: Clusters, chanceOf: (possibility: Possibility) => number): Shape {
  let [count, expected, variance, third] = [0, 0, 0, 0];
  for (const pairs of clusters) {
    const spreads = pairs.map((pair) => {
      const { possibilities = [] } = pair;
      const moment = (power: number, about: number): number =>
        sum(possibilities.map((way) => chanceOf(way) * (way.difference - about) ** power));
      const centre = moment(1, 0);
      expected += centre;
      third += moment(3, centre);
      return (differenceOf(pair) < centre ? -1 : 1) * Math.sqrt(moment(2, centre));
    });
    const oneEvent = pairs.every((pair) => pair.outcome === pairs[0]?.outcome);
    variance += Math.max(sum(spreads.map((spread) => spread ** 2)), oneEvent ? sum(spreads) ** 2 : 0);
    count += pairs.length;
  }
  return { mean: expected / count, error: Math.sqrt(variance) / count, skewness: third / variance ** 1.5 || 0 };
}

/**
 * With no probabilities to go by: as if one more cluster had gone each way, by the whole range of the scores. On 0-or-1
 * scores that never differ, this is close to the rule of three.
 */
function withTwoUpsets(clusters: Clusters, standardError: number): Omit<Shape, 'mean'> {
  const scores = clusters.flat().flatMap(({ baseline, candidate }) => [...baseline, ...candidate]);
  const range = scores.reduce((a, b) => Math.max(a, b), 0) - scores.reduce((a, b) => Math.min(a, b), 0) || 1;
  return { error: Math.hypot(standardError, (Math.SQRT2 * range) / clusters.length), skewness: 0 };
}

function unseenSpread(clusters: Clusters, standardError: number): Omit<Shape, 'mean'> {
  if (areForecasts(clusters)) return ifChancesWere(clusters, (way) => (way.baseline + way.candidate) / 2);
  return tooFewDiffer(clusters) ? withTwoUpsets(clusters, standardError) : { error: standardError, skewness: 0 };
}

/** An interval that allows for upsets that the sample lacks, and for the error of a fit. */
export function cautiousInterval(
  clusters: Clusters,
  estimate: { difference: number; standardError: number; critical: number; fitError: number },
): Interval {
  const { difference, standardError, critical, fitError } = estimate;
  const unseen = unseenSpread(clusters, standardError);
  const error = Math.hypot(Math.max(unseen.error, standardError), fitError);
  // The Cornish-Fisher shift of a t statistic, applied only to the end that it moves outward.
  const shift = (clamp(unseen.skewness, -1, 1) * (2 * Z_95 ** 2 + 1)) / 6;
  return [difference - (critical - Math.min(0, shift)) * error, difference + (critical + Math.max(0, shift)) * error];
}

/** Why these questions cannot carry any verdict, if they cannot. Only yes-or-no questions have an `outcome`. */
export function tooFew(clusters: Clusters<Pick<ScorePair, 'outcome' | 'cluster'>>): string | undefined {
  const unit = unitOf(clusters);
  if (clusters.length < FEWEST) return `Too few ${unit} for a verdict: ${clusters.length}, where it takes ${FEWEST}.`;
  if (holding(clusters, (row) => row.outcome === undefined) > 0) return undefined;
  const [no = 0, yes = 0] = [0, 1].map((side) => holding(clusters, (row) => row.outcome === side));
  if (Math.min(no, yes) >= FEWEST) return undefined;
  return `Too few of one outcome for a verdict: of ${clusters.length} ${unit}, ${yes} had a yes and ${no} a no, where it takes ${FEWEST} of each.`;
}

/** Near a ceiling most scores tie, and the few that do not show neither which side leads nor by how much. */
export function tooFewDiffer(clusters: Clusters): string | undefined {
  if (areForecasts(clusters)) return undefined;
  const differ = holding(clusters, (pair) => Math.abs(differenceOf(pair)) > NEGLIGIBLE);
  if (differ >= FEWEST) return undefined;
  return `Too few differences to say which is better: the scores differ on ${differ} of ${clusters.length} ${unitOf(clusters)}, where it takes ${FEWEST}.`;
}

/**
 * A bolder forecaster gains a little on most questions and loses a lot on a rare upset, so a sample with hardly any
 * upsets shows a small, steady, false lead. That happens with balanced outcomes too. The lead is believed only if it
 * would be surprising, by `errors` standard errors, were the trailing side's probabilities exactly right.
 */
export function tooFewUpsets(
  clusters: Clusters,
  lead: { difference: number; trailing: 'baseline' | 'candidate'; errors: number; sequential?: boolean | undefined },
): string | undefined {
  const { difference, trailing, errors } = lead;
  const upsets = holding(clusters, (pair) => differenceOf(pair) * difference < 0);
  if (upsets >= FEWEST || !areForecasts(clusters)) return undefined;
  const expected = ifChancesWere(clusters, (way) => way[trailing]);
  if (Math.abs(difference - expected.mean) > errors * expected.error) return undefined;
  const surprise = lead.sequential
    ? 'is too little surprise for a study that is looked at often,'
    : 'would be no surprise';
  return (
    `Too few upsets to say which is better: ${upsets} of ${clusters.length} ${unitOf(clusters)} went the ${trailing}'s way, ` +
    `which ${surprise} even if the ${trailing}'s probabilities were exactly right.`
  );
}
