import { attributeRuns } from '../analysis/attribution/attribute-runs.ts';
import type { Attribution } from '../analysis/attribution/attribution.ts';
import { combinationsOf } from '../analysis/attribution/combinations.ts';
import { withoutPaths, withPaths } from '../analysis/attribution/paths.ts';
import { compareRuns, criterionFor } from '../analysis/compare-runs.ts';
import type { Comparison, Contrast } from '../analysis/comparison.ts';
import { type DryRun, summariseDryRun } from '../analysis/dry-run.ts';
import type { Report } from '../analysis/report.ts';
import { InputError } from '../domain/errors.ts';
import { firstFew, roughly } from '../domain/phrasing.ts';
import type { Run } from '../domain/run.ts';
import { runConfigs } from '../engine/run-configs.ts';
import { scenarioWords } from '../engine/scenario-words.ts';
import { type RunOptions, type Session, withSession } from '../engine/session.ts';
import { runWithDocumentsOf } from '../engine/swap-documents.ts';
import { sampleWords } from '../history/question-choice.ts';
import { buildReport } from '../queries/build-report.ts';
import { chooseConfigs, type ScenarioSource } from '../scenario/load-scenario.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { applyScorers } from './apply-scorers.ts';

export interface AttributeOptions extends Omit<RunOptions, 'configs'> {
  /** The names of the two configurations. */
  from: string;
  to: string;
  /** A metric's name; by default the scenario's. */
  metric?: string | undefined;
  /** No model call goes live; one that is not recorded leaves the result untrusted. */
  offline?: boolean | undefined;
  /** Also splits the difference into searching and reasoning. */
  paths?: boolean | undefined;
  /** With `paths`: pages that a side opens from the other's results go live once. */
  topUp?: boolean | undefined;
}

/** `report` is the full comparison of the two configurations, with the attribution in it. */
export type AttributionResult = Attribution & { report: Report };

async function runCombinations(
  session: Session,
  options: AttributeOptions,
): Promise<{ factors: string[]; runs: Run[]; swap(): Promise<Run[]> }> {
  if (options.topUp && (options.offline || !options.paths)) {
    throw new InputError(
      '--top-up needs --paths, and rules out --offline. To top up searches, run `samefacts replay --top-up`.',
    );
  }
  criterionFor(session.scenario.study, options.metric);
  const [from, to] = [options.from, options.to].map((name) => chooseConfigs(session.scenario, [name])[0]) as [
    ResolvedConfig,
    ResolvedConfig,
  ];
  const { factors, configs } = combinationsOf(from, to);
  const runs = await runConfigs(session, configs, { command: 'attribute' });
  const [first, last] = [runs[0], runs.at(-1)] as [Run, Run];
  const swap = async (): Promise<Run[]> => {
    const swapped = [
      await runWithDocumentsOf(session, from, first, last, options.topUp),
      await runWithDocumentsOf(session, to, last, first, options.topUp),
    ];
    await applyScorers(session, swapped);
    return [first, ...swapped, last];
  };
  return { factors, runs, swap };
}

function warningsOf({ warnings, configs, comparisons }: Comparison, said: readonly string[]): string[] {
  const doubts = comparisons.flatMap(({ verdict, reasons }) => (verdict === 'invalid' ? [] : reasons));
  return [
    ...doubts.filter((doubt) => !said.some((warning) => warning.includes(doubt))),
    ...warnings,
    ...configs.flatMap((config) => config.warnings.map((warning) => `${config.name}: ${warning}`)),
    ...comparisons.flatMap((contrast) => contrast.warnings),
    ...comparisons.flatMap(({ cautiousInterval: ends }) =>
      ends ? `The cautious interval of the whole difference is ${ends.map(roughly).join(' to ')}.` : [],
    ),
  ];
}

/** The shares rest on the mixtures too, which the pool may have served although both ends were topped up. */
function withMixtures(attribution: Attribution, whole: Contrast, mixtures: Contrast[]): Attribution {
  const scope = mixtures.find((mixture) => mixture.scope === 'same-documents')?.scope ?? whole.scope;
  const doubted = mixtures.filter(({ support }) => support?.doubt).map(({ candidate }) => candidate);
  if (doubted.length === 0 || whole.support?.doubt) return { ...attribution, scope };
  const warning = `The shares may be wrong: the recording does not cover the searches of ${firstFew(doubted)}. Add each as a configuration, and run \`samefacts replay --top-up\`.`;
  return { ...attribution, scope, warnings: [warning, ...attribution.warnings] };
}

/**
 * Runs every combination of the factors that differ between two configurations, on the frozen evidence, and gives each
 * factor its Shapley share of the difference.
 *
 * @example
 * const { difference, factors } = await attribute('scenario.ts', { from: 'careful', to: 'terse' });
 */
export async function attribute(scenario: ScenarioSource, options: AttributeOptions): Promise<AttributionResult> {
  return withSession(
    scenario,
    { ...options, access: 'write', configs: [options.from, options.to] },
    async (session) => {
      const { questions, study } = session;
      const { from, to, metric } = options;
      if (session.scenario.scorers.size === 0 && questions.every(({ outcome }) => outcome === undefined)) {
        throw new InputError(
          'No question has an outcome yet, so there is no difference to split. Add outcomes with `samefacts resolve`.',
        );
      }
      const { factors, runs, swap } = await runCombinations(session, options);
      await applyScorers(session, runs);
      const ends = [runs[0], runs.at(-1)] as Run[];
      const comparison = compareRuns(ends, session, { metric, baseline: from });
      const contrast = comparison.comparisons[0] as Contrast;
      const mixtures = runs
        .slice(1, -1)
        .flatMap((run) => compareRuns([runs[0] as Run, run], session, { metric, baseline: from }).comparisons);
      let attribution = withMixtures(attributeRuns({ factors, runs, questions, study, metric }), contrast, mixtures);
      if (options.paths) {
        const isSound = attribution.trusted && !contrast.support?.doubt;
        attribution = isSound
          ? withPaths(attribution, { runs: await swap(), questions, study, metric })
          : withoutPaths(attribution, contrast);
      }
      comparison.trusted &&= attribution.trusted;
      const command = ['attribute', ...scenarioWords(session), from, to, '--offline', '--metric', attribution.metric];
      if (options.paths) command.push('--paths');
      command.push(...sampleWords(options));
      const report = buildReport({ ...session, comparison, runs: ends, attribution, command });
      return {
        ...attribution,
        warnings: [...attribution.warnings, ...warningsOf(comparison, attribution.warnings)],
        report,
      };
    },
  );
}

/** How many of an attribution's trials would need the live model. Nothing goes live, and nothing is stored. */
export async function planAttribution(scenario: ScenarioSource, options: AttributeOptions): Promise<DryRun> {
  return withSession(scenario, { ...options, access: 'read', offline: true }, async (session) => {
    const { runs, swap } = await runCombinations(session, { ...options, topUp: false });
    await applyScorers(session, runs);
    return summariseDryRun([...new Set([...runs, ...(options.paths ? await swap() : [])])], session);
  });
}
