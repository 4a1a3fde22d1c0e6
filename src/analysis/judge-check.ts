import * as z from 'zod';
import { sameAnswer } from '../domain/answer.ts';
import { counted, roughly } from '../domain/phrasing.ts';
import { kappa } from '../scoring/kappa.ts';
import { mean } from '../scoring/moments.ts';
import type { PairedTest } from '../scoring/paired-test.ts';
import {
  FEWEST_LABELLED,
  labelledClusters,
  predictionPowered,
  type RatedPair,
  type Rating,
} from '../scoring/prediction-powered.ts';
import { ANY_LOOK, ONE_LOOK } from '../scoring/thresholds.ts';
import type { LinePair } from './pair-scores.ts';
import { type ScoredQuestion, scoresIn } from './scored-run.ts';

const estimateSchema = z.object({
  difference: z.number().nullable(),
  interval: z.tuple([z.number(), z.number()]).nullable(),
});

/** Given where the metric is a model's opinion, or has labels. */
export const judgeCheckSchema = z.object({
  /** `corrected`: the comparison's figures are people's, estimated. Otherwise they are the scorer's own, and this is why. */
  status: z.enum(['corrected', 'no-labels', 'too-few-labels', 'unlabelled-answers']),
  /** Questions with a label on either side. */
  labelled: z.number(),
  kappa: z.number().nullable(),
  uncorrected: estimateSchema.optional(),
  labelsAlone: estimateSchema.optional(),
});
export type JudgeCheck = z.infer<typeof judgeCheckSchema>;

/** Of the sampled questions on which the sides differ, people may skip this share. */
const MOST_SKIPPED = 0.1;

/** The scorer's score and the person's, for each labelled answer. */
export function labelledScores(lines: readonly ScoredQuestion[], scorer: string): [number, number][] {
  return lines.flatMap(({ marks }) =>
    (marks?.[scorer]?.marks ?? []).flatMap((mark, repeat): [number, number][] => {
      const label = marks?.[scorer]?.labels[repeat];
      return typeof mark?.score === 'number' && label !== undefined ? [[mark.score, label]] : [];
    }),
  );
}

/** A label of 5, or a slip such as 11, among scores of 0 and 1 would pass for a large error of the judge's. */
export function offScaleWarning(lines: readonly LinePair[], metric: string): string[] {
  const labels = labelledScores(lines.flat(), metric).map(([, label]) => label);
  if (labels.length === 0) return [];
  const scores = lines.flat().flatMap((line) => scoresIn(line, metric) ?? []);
  const [low, high] = [scores.reduce((a, b) => Math.min(a, b), 0), scores.reduce((a, b) => Math.max(a, b), 1)];
  const slack = (high - low) / 2;
  const off = labels.filter((label) => label < low - slack || label > high + slack);
  if (off.length === 0) return [];
  return [
    `Far off the scale of "${metric}", ${roughly(low)} to ${roughly(high)}: ${counted(off.length, 'label')}, such as ${off[0]}. Label on the scorer's own scale, or the correction is in other units.`,
  ];
}

/** Where only some repeats are labelled, the others count as the scorer's score plus its error on those. */
function ratingOf(line: ScoredQuestion, metric: string): Rating {
  const scores = scoresIn(line, metric) ?? [];
  const { labels = [], sampled } = line.marks?.[metric] ?? {};
  const errors = labels.flatMap((label, repeat) => (label === undefined ? [] : label - (scores[repeat] as number)));
  // In a sample, the repeats that happen to have a label are those that gave an old answer, and so no random part.
  if (errors.length === 0 || (sampled && errors.length < labels.length)) return { score: mean(scores) };
  return {
    score: mean(scores),
    label: errors.length === labels.length ? mean(labels as number[]) : mean(scores) + mean(errors),
  };
}

/** A new configuration inherits labels only where it repeats an old answer, which is just where there is nothing to correct. */
function ratedPairs(lines: readonly LinePair[], metric: string): { pairs: RatedPair[]; isWhole: boolean } {
  let [differing, skipped] = [0, 0];
  const pairs = lines.map(([from, to]): RatedPair => {
    const pair = { baseline: ratingOf(from, metric), candidate: ratingOf(to, metric), cluster: from.question.cluster };
    if (!from.marks?.[metric]?.sampled || sameAnswer(from.answers, to.answers)) return pair;
    differing++;
    if (pair.baseline.label !== undefined && pair.candidate.label !== undefined) return pair;
    skipped++;
    return { ...pair, baseline: { score: pair.baseline.score }, candidate: { score: pair.candidate.score } };
  });
  return { pairs, isWhole: skipped <= Math.max(1, MOST_SKIPPED * differing) };
}

/** The test as people's labels correct it, where they can. `correctTogether` then gives the verdict that follows. */
export function checkJudge(
  test: PairedTest<string>,
  shared: readonly LinePair[],
): PairedTest<string> & { judge?: JudgeCheck } {
  const { metric } = test;
  const lines = shared.filter((pair) => pair.every((line) => line.marks?.[metric] && scoresIn(line, metric)));
  const labelled = lines.filter((pair) =>
    pair.some((line) => line.marks?.[metric]?.labels.some((label) => label !== undefined)),
  ).length;
  const byModel = lines.flat().some((line) => line.marks?.[metric]?.marks.some((mark) => mark?.byModel));
  if (test.identical) return test;
  if (labelled === 0) return byModel ? { ...test, judge: { status: 'no-labels', labelled, kappa: null } } : test;

  const agreement = { labelled, kappa: kappa(labelledScores(lines.flat(), metric)) };
  const { pairs, isWhole } = ratedPairs(lines, metric);
  if (!isWhole) return { ...test, judge: { status: 'unlabelled-answers', ...agreement } };
  if (labelledClusters(pairs) < FEWEST_LABELLED) return { ...test, judge: { status: 'too-few-labels', ...agreement } };
  const { corrected, labelsAlone } = predictionPowered(pairs, test.sequential ? ANY_LOOK : ONE_LOOK);
  const { difference, standardError, degrees, interval, p } = corrected;
  const estimateOf = ({ difference, interval }: z.infer<typeof estimateSchema>): z.infer<typeof estimateSchema> => ({
    difference,
    interval,
  });
  return {
    ...test,
    ...{ difference, standardError, degreesOfFreedom: degrees, interval, p, pAdjusted: p },
    ...{ cautiousInterval: null, detectable: null, questionsNeeded: null, noise: null, withheld: false, reasons: [] },
    judge: { status: 'corrected', ...agreement, uncorrected: estimateOf(test), labelsAlone: estimateOf(labelsAlone) },
  };
}

/** Why a verdict rests on the judge alone, and what to do about it. */
export function uncheckedAdvice({ metric, judge }: { metric: string; judge?: JudgeCheck | undefined }): string[] {
  if (!judge || judge.status === 'corrected') return [];
  const why = {
    'no-labels': "A judge can favour one configuration's style. People's labels on a random sample correct for that.",
    'too-few-labels': `${counted(judge.labelled, 'question')} with labels are too few to correct it: it takes ${FEWEST_LABELLED} unrelated ones on each side.`,
    'unlabelled-answers':
      'Some answers to the labelled questions have no label, so the labels are no random sample of these two. `samefacts label` writes out those that are missing.',
  };
  return [`The verdict rests on "${metric}", unchecked. ${why[judge.status]}`];
}
