import type { JsonObject } from '../domain/json.ts';
import type { Question } from '../domain/question.ts';
import type { Run, Study } from '../domain/run.ts';
import { assess, type Present } from '../history/assess.ts';
import { explain, explainOutdated } from '../history/explain.ts';
import type { Finding } from '../history/finding.ts';
import { compareSides } from './compare-sides.ts';
import type { Comparison } from './comparison.ts';
import { type Criterion, criterionOf } from './criterion.ts';
import { relateRuns } from './relate-runs.ts';
import { scoringOf } from './run-scoring.ts';
import { usageOf } from './run-usage.ts';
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
}

/** What the runs are compared against: the questions have their outcomes and clusters as they stand now. */
export interface ComparisonContext extends Present {
  questions: readonly Question[];
  warnings?: readonly string[];
}

/** The gate's margin is in the gate's metric, so another metric takes its own default. */
export function criterionFor(study: Study, metric: string = study.gate.metric, margin?: number): Criterion {
  const { gate } = study;
  return criterionOf(
    { metric, margin: margin ?? (metric === gate.metric ? gate.margin : undefined) },
    study,
    'options',
  );
}

/** Refuses the options that `compareRuns` would, before anything is paid for. */
export function checkComparisonOptions({ questions, study }: ComparisonContext, options: ComparisonOptions): void {
  criterionFor(study, options.metric, options.margin);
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

/** Scores the runs, one for each configuration, and tests each against the baseline. */
export function compareRuns(
  runs: readonly Run[],
  context: ComparisonContext,
  { baseline, metric, margin, by }: ComparisonOptions = {},
): Comparison {
  const { questions, study, warnings = [] } = context;
  const sides = runs.map((run) => sideOf(run, context, metric));
  const { comparison } = compareSides({
    sides,
    questions,
    baseline: baseline ?? runs.find((run) => run.config === study.configs[0])?.config,
    criterion: criterionFor(study, metric, margin),
    onFailure: study.onFailure,
    by,
    relate: (from, to) => relateRuns(from.run, to.run, context),
  });
  const configs = comparison.configs.map((summary) => {
    const { run, findings } = sides.find(({ name }) => name === summary.name) as (typeof sides)[number];
    const { warnings, ...usage } = usageOf(run, study.prices);
    const factors = { ...run.factors } as JsonObject;
    return { ...summary, ...usage, warnings: [...summary.warnings, ...warnings], run: run.id, findings, factors };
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
  return {
    ...comparison,
    configs,
    ...(scorers && { scorers }),
    simulated: study.simulated || runs.some((run) => run.study.simulated),
    warnings: [...comparison.warnings, ...warnings, ...explainOutdated(sides)],
  };
}
