import type { JsonObject } from '../domain/json.ts';
import type { Question } from '../domain/question.ts';
import type { Run, Study } from '../domain/run.ts';
import { runWarnings, whyInvalid } from '../history/run-validity.ts';
import { criterionOf } from '../scoring/compare-forecasts.ts';
import type { Criterion } from '../scoring/paired-test.ts';
import { compareSides } from './compare-sides.ts';
import type { Comparison } from './comparison.ts';
import { relateRuns } from './relate-runs.ts';
import { usageOf } from './run-usage.ts';
import type { Side } from './side.ts';

export interface RunsToCompare {
  /** One for each configuration. */
  runs: readonly Run[];
  /** With their outcomes and clusters as they stand now. */
  questions: readonly Question[];
  study: Study;
  /** By default the study's first configuration, or failing that the first run. */
  baseline?: string | undefined;
  metric?: string | undefined;
  margin?: number | undefined;
  /** Fields of the question to split the comparison by. */
  by?: readonly string[] | undefined;
}

/** The gate's margin is in the gate's metric, so another metric takes its own default. */
export function criterionFor({ gate }: Study, metric: string = gate.metric, margin?: number): Criterion {
  return criterionOf({ metric, margin: margin ?? (metric === gate.metric ? gate.margin : undefined) }, 'options');
}

export function sideOf(run: Run, study: Study): Side & { run: Run } {
  const { config: name, forecasts, factors } = run;
  return {
    name,
    run,
    forecasts,
    calibration: factors.calibration,
    reasons: whyInvalid(run, study),
    warnings: runWarnings(run, study),
  };
}

/** Scores the runs and tests each against the baseline. */
export function compareRuns({ runs, questions, study, baseline, metric, margin, by }: RunsToCompare): Comparison {
  const { comparison } = compareSides({
    sides: runs.map((run) => sideOf(run, study)),
    questions,
    baseline: baseline ?? runs.find((run) => run.config === study.configs[0])?.config,
    criterion: criterionFor(study, metric, margin),
    onFailure: study.onFailure,
    by,
    relate: (from, to) => relateRuns(from.run, to.run),
  });
  const configs = comparison.configs.map((summary) => {
    const run = runs.find(({ config }) => config === summary.name) as Run;
    const { warnings, ...usage } = usageOf(run, study.prices);
    return {
      ...summary,
      ...usage,
      warnings: [...summary.warnings, ...warnings],
      run: run.id,
      factors: { ...run.factors } as JsonObject,
    };
  });
  return { ...comparison, configs, simulated: study.simulated || runs.some((run) => run.study.simulated) };
}
