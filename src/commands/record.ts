import type { RecordReport } from '../analysis/report.ts';
import { checkReproduction } from '../engine/reproduction.ts';
import { runConfigs } from '../engine/run-configs.ts';
import { type RunOptions, withSession } from '../engine/session.ts';
import { parseShard } from '../history/shard.ts';
import { reportRuns } from '../queries/report-runs.ts';
import { chooseConfigs, type ScenarioSource } from '../scenario/load-scenario.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';

export interface RecordOptions extends RunOptions {
  /** Such as "2/4". */
  shard?: string | undefined;
}

/** Recording never serves from the pool, and its run says how it really was served. */
function asRecorded(config: ResolvedConfig): ResolvedConfig {
  const { evidence } = config.factors;
  return evidence === 'ranked' || evidence === 'fixed'
    ? { ...config, factors: { ...config.factors, evidence: 'exact' } }
    : config;
}

/**
 * Runs the baseline, or the named configurations, live, and freezes their evidence. Called again, it resumes: what is
 * recorded is served, and only the rest goes live.
 *
 * @example
 * const { trusted, recording } = await record('scenario.ts');
 */
export async function record(scenario: ScenarioSource, options: RecordOptions = {}): Promise<RecordReport> {
  if (options.shard !== undefined) parseShard(options.shard);
  return withSession(scenario, { ...options, access: 'create' }, async (session) => {
    const chosen = chooseConfigs(session.scenario, options.configs).slice(0, options.configs?.length ? undefined : 1);
    const configs = chosen.map(asRecorded);
    const runs = await runConfigs(session, configs, { command: 'record', shard: options.shard });
    const reproduction = await checkReproduction(session, configs, runs);
    const warnings = [...session.warnings, ...reproduction.faults];
    return { ...reportRuns({ ...session, study: session.scenario.study, warnings }, runs, {}), reproduction };
  });
}
