import type { Question } from '../../domain/question.ts';
import type { Run } from '../../domain/run.ts';
import type { Study } from '../../domain/study.ts';
import { yesOrNo } from '../../kinds/score-answers.ts';
import { clusteredMean } from '../../scoring/clustered-mean.ts';
import { mean, sum } from '../../scoring/moments.ts';
import { intoClusters } from '../../scoring/pairs.ts';
import { factorsIn, shapleyShares } from '../../scoring/shapley.ts';
import { tooFew } from '../../scoring/small-samples.ts';
import { criterionFor, sideOf } from '../compare-runs.ts';
import { differingCitations, neverReached } from '../relate-runs.ts';
import { totalTally } from '../run-usage.ts';
import { type ScoredRun, scoreRuns, scoresIn } from '../scored-run.ts';
import { unreachedFactors } from '../unreached-factors.ts';
import type { Attribution } from './attribution.ts';

export interface Combinations {
  factors: readonly string[];
  /** Run c takes factor i from the last run where bit i of c is set, and from the first otherwise. */
  runs: readonly Run[];
  questions: readonly Question[];
  study: Study;
  metric?: string | undefined;
}

/** One resolved question's score under each combination. */
interface Row {
  cluster: string | undefined;
  outcome: number | undefined;
  scores: number[];
  shares: number[];
}

const NO_ESTIMATE = { share: null, interval: null, p: null };

function rowsOf(scoredRuns: readonly ScoredRun[], metric: string): Row[] {
  return [...(scoredRuns[0]?.lines.values() ?? [])].flatMap(({ question }) => {
    const lines = scoredRuns.flatMap((scoredRun) => scoredRun.lines.get(question.id) ?? []);
    const scores = lines.map((line) => scoresIn(line, metric)).flatMap((repeats) => (repeats ? mean(repeats) : []));
    if (scores.length < scoredRuns.length) return [];
    return [{ cluster: question.cluster, outcome: yesOrNo(question), scores, shares: shapleyShares(scores) }];
  });
}

/** A model or prompt is unreached only if changing it does nothing whatever else has changed. */
function unreached({ factors, runs }: Combinations): string[] {
  return (['model', 'prompt'] as const).filter((factor) => {
    if (!factors.includes(factor)) return false;
    const bit = 1 << factors.indexOf(factor);
    return runs.every((run, c) => c & bit || unreachedFactors(run, runs[c | bit] as Run).includes(factor));
  });
}

function whyUntrusted(input: Combinations, scoredRuns: readonly ScoredRun[], rows: readonly Row[]): string[] {
  const [from, to] = [input.runs[0], input.runs.at(-1)] as [Run, Run];
  const invalid = scoredRuns.flatMap(({ name, reasons }) => reasons.map((reason) => `${name}: ${reason}`));
  if (invalid.length > 0) return invalid;
  return [
    ...input.runs.flatMap((run) => differingCitations(from, run)),
    ...unreached(input).map((factor) => neverReached(factor, from, to)),
    ...(rows.length === 0 ? ['No question has an outcome yet, so there is no difference to split.'] : []),
  ];
}

/** Splits the difference from the first run to the last. Each question has its own shares, whose spread gives the intervals. */
export function attributeRuns(input: Combinations): Attribution {
  const { factors, runs, study } = input;
  const { metric, higherIsBetter } = criterionFor(study, input.metric);
  const sides = runs.map((run) => sideOf(run, { study }, metric));
  const ends = sides.filter((_, at) => at === 0 || at === sides.length - 1);
  const scoredRuns = scoreRuns(sides, input.questions, study.onFailure, ends);
  const rows = rowsOf(scoredRuns, metric);
  const reasons = whyUntrusted(input, scoredRuns, rows);
  const trusted = reasons.length === 0;
  const clusters = intoClusters(rows);

  function estimate(of: (row: Row) => number): NonNullable<Attribution['interaction']> {
    if (!trusted) return NO_ESTIMATE;
    const { mean: share, interval, p } = clusteredMean(clusters.map((members) => members.map(of)));
    return { share, interval, p };
  }
  const effect = ({ scores }: Row, combination: number): number =>
    (scores[combination] as number) - (scores[0] as number);
  const total = estimate((row) => effect(row, runs.length - 1));
  const interaction = (row: Row): number =>
    effect(row, runs.length - 1) - sum(factors.map((_, i) => effect(row, 1 << i)));
  const thin = trusted ? tooFew(clusters) : undefined;
  return {
    schemaVersion: 1,
    trusted,
    simulated: study.simulated,
    from: (runs[0] as Run).config,
    to: (runs.at(-1) as Run).config,
    metric,
    higherIsBetter,
    questions: rows.length,
    difference: total.share,
    interval: total.interval,
    factors: factors.map((factor, i) => ({
      factor,
      ...estimate((row) => row.shares[i] as number),
      alone: estimate((row) => effect(row, 1 << i)).share,
    })),
    interaction: factors.length > 1 ? estimate(interaction) : null,
    combinations: runs.map((_, c) => ({
      changed: factorsIn(c, factors.length).map((i) => factors[i] as string),
      score: trusted ? mean(rows.map((row) => row.scores[c] as number)) : null,
    })),
    modelCalls: { live: sum(runs.map((run) => totalTally(run).modelCalls.live)) },
    reasons,
    warnings: [
      ...(study.scorers?.[metric]?.labels
        ? [`The shares are in the scores of "${metric}" itself: labels do not correct them.`]
        : []),
      ...(thin ? [`The shares' intervals cannot be trusted. ${thin}`] : []),
      ...(trusted && factors.includes('calibration') && scoredRuns.some(({ fittedValues }) => fittedValues > 0)
        ? [
            "The calibration's share has too narrow an interval and too small a p: they leave out how the fit would vary on other questions.",
          ]
        : []),
      ...scoredRuns.slice(1, -1).flatMap(({ name, warnings }) => warnings.map((warning) => `${name}: ${warning}`)),
    ],
  };
}
