import type { JsonObject } from '../domain/json.ts';
import type { Question } from '../domain/question.ts';
import { isEarlierVersion, type Run } from '../domain/run.ts';
import type { Study } from '../domain/study.ts';
import { assess, type Present } from '../history/assess.ts';
import { explain, explainOutdated } from '../history/explain.ts';
import type { Finding } from '../history/finding.ts';
import { Searches } from '../history/searches.ts';
import { compareSides } from './compare-sides.ts';
import type { Comparison } from './comparison.ts';
import { type Criterion, criterionOf } from './criterion.ts';
import { referenceAnswers } from './reference-column.ts';
import { relateRuns } from './relate-runs.ts';
import { scoringOf } from './run-scoring.ts';
import { latencyOf, usageOf } from './run-usage.ts';
import type { Side } from './side.ts';
import { checkSplits } from './splits.ts';

export interface ComparisonOptions {
  /** By default the scenario's first configuration. */
  baseline?: string | undefined;
  /** A metric's name; by default the scenario's. */
  metric?: string | undefined;
  margin?: number | undefined;
  /** Fields of the question to split the comparison by. */
  by?: readonly string[] | undefined;
  /** Intervals and verdicts that hold however often one looks. By default the scenario's, and true if it is cumulative. */
  sequential?: boolean | undefined;
  /** The field of the questions that holds a market's or a crowd's forecast. */
  reference?: string | undefined;
}

/** What the runs are compared against: the questions have their outcomes and clusters as they stand now. */
export interface ComparisonContext extends Present {
  questions: readonly Question[];
  warnings?: readonly string[];
}

/** The gate's margin is in the gate's metric, so another metric takes its own default. */
export function criterionFor(
  study: Study,
  metric: string = study.gate.metric,
  margin?: number,
  sequential: boolean | undefined = study.gate.sequential ?? study.cumulative,
): Criterion {
  const { gate } = study;
  return criterionOf(
    { metric, margin: margin ?? (metric === gate.metric ? gate.margin : undefined), sequential },
    study,
    'options',
  );
}

/** Refuses the options that `compareRuns` would, before anything is paid for. */
export function checkComparisonOptions({ questions, study }: ComparisonContext, options: ComparisonOptions): void {
  criterionFor(study, options.metric, options.margin, options.sequential);
  if (options.reference !== undefined) referenceAnswers(questions, options.reference);
  checkSplits(questions, options.by);
}

export function sideOf(
  run: Run,
  present: Present,
  metric = present.study.gate.metric,
): Side & { run: Run; findings: Finding[] } {
  const { config: name, forecasts, factors } = run;
  const findings = assess(run, present);
  const scoring = scoringOf(run, present.study, metric);
  return { name, run, findings, forecasts, scoring, calibration: factors.calibration, ...explain(run, findings) };
}

/** A day's questions may all lack the scenario's. */
function statedReference({ reference }: Study, questions: readonly Question[]): string | undefined {
  return questions.some((question) => reference !== undefined && reference in question) ? reference : undefined;
}

/** Scores the runs, one for each configuration, and tests each against the baseline. */
export function compareRuns(
  runs: readonly Run[],
  context: ComparisonContext,
  { baseline, metric, margin, by, sequential, reference }: ComparisonOptions = {},
): Comparison {
  const { questions, study, warnings = [] } = context;
  const sides = runs.map((run) => sideOf(run, context, metric));
  const criterion = criterionFor(study, metric, margin, sequential);
  const areVersions = runs.some(({ versionOf }) => versionOf !== undefined);
  const firstVersion = (side: (typeof sides)[number]) => sides.find(({ run }) => run.versionOf === side.run.versionOf);
  const searches =
    context.recording &&
    new Searches(
      context.recording,
      sides.map(({ run }) => run),
    );
  const { comparison } = compareSides({
    sides,
    questions,
    baseline: baseline ?? runs.find((run) => run.config === study.configs[0] && !areVersions)?.config,
    baselineOf: areVersions && baseline === undefined ? firstVersion : undefined,
    criterion,
    reference: reference ?? statedReference(study, questions),
    arrivals: criterion.sequential ? context.recording?.questions.arrivals(questions.map(({ id }) => id)) : undefined,
    onFailure: study.onFailure,
    by,
    relate: (from, to) => relateRuns(from.run, to.run, context, searches),
  });
  const configs = comparison.configs.map((summary) => {
    const { run, findings } = sides.find(({ name }) => name === summary.name) as (typeof sides)[number];
    const { warnings, ...usage } = usageOf(run, study.prices);
    const factors = { ...run.factors } as JsonObject;
    return {
      ...summary,
      ...usage,
      latency: latencyOf(run),
      warnings: [...summary.warnings, ...warnings],
      run: run.id,
      findings,
      factors,
      ...(run.versionOf !== undefined && { versionOf: run.versionOf }),
    };
  });
  const judgements = runs.flatMap((run) => run.judgements ?? []);
  const scorers = comparison.scorers?.map((summary) => {
    const trials = new Map(
      judgements.filter(({ scorer }) => scorer === summary.name).map(({ trial }) => [trial.id, trial]),
    );
    const { warnings, evidence: _, ...usage } = usageOf({ trials: [...trials.values()] }, study.prices);
    comparison.warnings.push(...warnings.map((warning) => `${summary.name}: ${warning}`));
    return { ...summary, ...usage };
  });
  // An earlier version is out of date on purpose.
  const current = sides.filter(({ run }) => !isEarlierVersion(run));
  return {
    ...comparison,
    configs,
    ...(scorers && { scorers }),
    simulated: study.simulated || runs.some((run) => run.study.simulated),
    warnings: [...comparison.warnings, ...warnings, ...explainOutdated(current)],
  };
}
