import { type DryRun, summariseDryRun } from '../analysis/dry-run.ts';
import type { Report } from '../analysis/report.ts';
import { InputError } from '../domain/errors.ts';
import { EVIDENCE_MODES, type EvidenceMode, type Run } from '../domain/run.ts';
import { oneOf, validate } from '../domain/validate.ts';
import { runConfigs } from '../engine/run-configs.ts';
import { type RunOptions, type Session, withSession } from '../engine/session.ts';
import { parseShard } from '../history/shard.ts';
import { type ComparisonOptions, checkComparisonOptions, reportRuns } from '../queries/report-runs.ts';
import { chooseConfigs, type ScenarioSource } from '../scenario/load-scenario.ts';

export interface ReplayOptions extends RunOptions, ComparisonOptions {
  /** Serves every configuration in this mode, apart from those whose point is to have `none`. */
  evidence?: EvidenceMode | undefined;
  /** No model call goes live; one that is not recorded makes its run stale. */
  offline?: boolean | undefined;
  /** Starts a new generation of model samples, and keeps the old. */
  fresh?: boolean | undefined;
  /** Aggregates stored trial results again, and executes no pipeline. */
  stored?: boolean | undefined;
  /** Such as "2/4". */
  shard?: string | undefined;
}

function checkOptions({ evidence, fresh, offline, stored, shard }: ReplayOptions): void {
  validate(oneOf('evidence mode', EVIDENCE_MODES).optional(), evidence, '--evidence');
  if (shard !== undefined) parseShard(shard);
  if (fresh && (offline || stored)) {
    throw new InputError(
      `--fresh needs the live model, which --${offline ? 'offline' : 'stored'} rules out. Leave one out.`,
    );
  }
}

function replayIn(session: Session, options: ReplayOptions): Promise<Run[]> {
  const { scenario } = session;
  const chosen = chooseConfigs(scenario, options.configs);
  const { baseline } = options;
  if (baseline !== undefined && !chooseConfigs(scenario, [baseline]).every((config) => chosen.includes(config))) {
    throw new InputError(
      `The baseline "${baseline}" is not among the configurations to run. Add --config ${baseline}.`,
    );
  }
  const configs = chosen.map((config) => {
    const evidence = config.factors.evidence === 'none' ? 'none' : (options.evidence ?? config.factors.evidence);
    return { ...config, factors: { ...config.factors, evidence } };
  });
  return runConfigs(session, configs, { ...options, command: options.stored ? 'replay --stored' : 'replay' });
}

/**
 * Runs configurations on the frozen evidence, stores their runs, and compares them. A result that cannot be trusted
 * is returned with `trusted: false`, not thrown.
 *
 * @example
 * const { comparisons } = await replay('scenario.ts', { offline: true });
 */
export async function replay(scenario: ScenarioSource, options: ReplayOptions = {}): Promise<Report> {
  checkOptions(options);
  return withSession(scenario, { ...options, access: 'write', executes: !options.stored }, async (session) => {
    const compared = { ...session, study: session.scenario.study };
    checkComparisonOptions(compared, options);
    return reportRuns(compared, await replayIn(session, options), options);
  });
}

/** How many of a replay's trials would need the live model. Nothing goes live, and nothing is stored. */
export async function planReplay(scenario: ScenarioSource, options: ReplayOptions = {}): Promise<DryRun> {
  checkOptions(options);
  const settings = { ...options, access: 'read', offline: true, executes: !options.stored } as const;
  return withSession(scenario, settings, async (session) => summariseDryRun(await replayIn(session, options)));
}
