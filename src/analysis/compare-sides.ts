import { InputError } from '../domain/errors.ts';
import { counted, series } from '../domain/phrasing.ts';
import type { Question } from '../domain/question.ts';
import type { FailurePolicy } from '../domain/study.ts';
import { suggest } from '../domain/suggest.ts';
import { kindOf } from '../kinds/index.ts';
import { isBuiltIn } from '../kinds/metrics.ts';
import { hasMetric } from '../kinds/score-answers.ts';
import { beforeOutcomes } from './before-outcomes.ts';
import type { Comparison } from './comparison.ts';
import { judge, type Match, sharedLines } from './contrast.ts';
import type { Criterion } from './criterion.ts';
import { referenceWarnings } from './reference-column.ts';
import { type ScoredRun, scoreRuns } from './scored-run.ts';
import { summariseScorers } from './scorer-summary.ts';
import { type Arrivals, sequenceOf } from './sequence.ts';
import type { Relation, Side } from './side.ts';
import { splitBy } from './splits.ts';
import { questionRow, summarise } from './summarise.ts';

export interface SidesToCompare<Compared extends Side> {
  sides: readonly Compared[];
  questions: readonly Question[];
  /** The first side by default. */
  baseline?: string | undefined;
  /** Gives each side a baseline of its own, or none, in place of that one. */
  baselineOf?: ((side: Compared) => Compared | undefined) | undefined;
  criterion: Criterion;
  onFailure: FailurePolicy;
  by?: readonly string[] | undefined;
  reference?: string | undefined;
  arrivals?: Arrivals | undefined;
  relate(baseline: Compared, candidate: Compared): Relation;
}

function baselineFirst<Compared extends Side>(
  sides: readonly Compared[],
  name = sides[0]?.name,
): [Compared, ...Compared[]] {
  if (name === undefined) throw new InputError('There is nothing to compare.');
  const baseline = sides.find((side) => side.name === name);
  if (baseline) return [baseline, ...sides.filter((side) => side !== baseline)];
  const names = sides.map((side) => side.name);
  throw new InputError(`The baseline "${name}" is not among the configurations compared. ${suggest(name, names)}`);
}

/** In a study of several kinds, a metric may score only some. */
function leftOutWarnings(questions: readonly Question[], metric: string): string[] {
  const others = isBuiltIn(metric) ? questions.filter((question) => !hasMetric(question, metric)) : [];
  if (others.length === 0) return [];
  const kinds = series([...new Set(others.map((question) => kindOf(question).name))]);
  return [
    `The verdicts leave out ${others.length} of ${counted(questions.length, 'question')}: "${metric}" does not score ${kinds} questions. Choose another --metric for those.`,
  ];
}

function unresolvedWarnings(questions: readonly Question[], metric: string): string[] {
  const open = questions.filter((question) => question.outcome === undefined && hasMetric(question, metric)).length;
  if (open === 0) return [];
  return [
    `No outcome yet for ${open} of ${counted(questions.length, 'question')}. A forecast is scored once its question has one.`,
  ];
}

/** Scores every side and tests each against the baseline. The scoredRuns are in the order of `configs`. */
export function compareSides<Compared extends Side>(
  input: SidesToCompare<Compared>,
): { comparison: Comparison; scoredRuns: ScoredRun[] } {
  const { criterion, onFailure } = input;
  const sides = baselineFirst(input.sides, input.baseline);
  const scoredRuns = scoreRuns(sides, input.questions, onFailure);
  const scoredOf = (side: Compared): ScoredRun => scoredRuns[sides.indexOf(side)] as ScoredRun;
  const matches = sides.flatMap((side): Match[] => {
    const baseline = input.baselineOf ? input.baselineOf(side) : sides[0];
    if (!baseline || baseline === side) return [];
    return [{ baseline: scoredOf(baseline), candidate: scoredOf(side), relation: input.relate(baseline, side) }];
  });
  const questions = input.questions.filter(({ id }) => scoredRuns.some((scoredRun) => scoredRun.lines.has(id)));
  const configs = scoredRuns.map(summarise);
  const comparisons = judge(matches, criterion).map((contrast, at) => {
    // The scorer's own marks would plot another difference than the one that people's labels have corrected.
    if (!criterion.sequential || contrast.difference === null || contrast.judge?.status === 'corrected')
      return contrast;
    return { ...contrast, sequence: sequenceOf(sharedLines(matches[at] as Match), criterion.metric, input.arrivals) };
  });
  const open = beforeOutcomes(scoredRuns, questions, { metric: criterion.metric, reference: input.reference });
  const comparison: Comparison = {
    schemaVersion: 1,
    trusted: configs.every(({ valid }) => valid) && comparisons.every(({ verdict }) => verdict !== 'invalid'),
    simulated: false,
    baseline: sides[0].name,
    ...criterion,
    onFailure,
    configs,
    comparisons,
    ...(sides[0].scoring && { scorers: summariseScorers(scoredRuns, sides[0].scoring) }),
    ...(open && { beforeOutcomes: open }),
    splits: splitBy(input.by ?? [], questions.length > 0 ? questions : input.questions, matches, criterion),
    rows: questions.map((question) => questionRow(question, scoredRuns, criterion, onFailure)),
    warnings: [
      ...leftOutWarnings(questions, criterion.metric),
      ...unresolvedWarnings(questions, criterion.metric),
      ...referenceWarnings(questions, input.reference),
    ],
  };
  return { comparison, scoredRuns };
}
