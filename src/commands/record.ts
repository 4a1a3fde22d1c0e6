import { compareRuns } from '../analysis/compare-runs.ts';
import type { RecordReport } from '../analysis/report.ts';
import { counted, firstFew } from '../domain/phrasing.ts';
import type { Reproduction } from '../domain/progress.ts';
import type { EvidenceMode } from '../domain/study.ts';
import { runConfigs } from '../engine/run-configs.ts';
import { type RunOptions, type Session, withSession } from '../engine/session.ts';
import { acceptFirstRuns } from '../history/accept-first.ts';
import { withdrawMisfiled } from '../history/misfiled.ts';
import { resolvedQuestions } from '../history/top-ups.ts';
import { checkLabel, labelRuns } from '../history/versions.ts';
import { buildReport } from '../queries/build-report.ts';
import { chooseConfigs, type LoadedScenario, type ScenarioSource } from '../scenario/load-scenario.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { applyScorers } from './apply-scorers.ts';
import { withToday } from './record-day.ts';

export interface RecordOptions extends RunOptions {
  /** Such as "2/4". */
  shard?: string | undefined;
  /** A name for these runs, which `compare` takes. */
  label?: string | undefined;
  /** Told, before anything is spent, what may make the recording worthless. */
  onWarning?: ((warning: string) => void) | undefined;
}

/** Recording never serves from the pool, and its run says how it really was served. */
const modeFor = (own: EvidenceMode): EvidenceMode => (own === 'ranked' || own === 'fixed' ? 'exact' : own);

function warnOfHindsight({ recording, questions }: Session, { onWarning }: RecordOptions): void {
  const resolved = onWarning ? [...resolvedQuestions(recording, questions)] : [];
  if (resolved.length === 0) return;
  onWarning?.(
    `${counted(resolved.length, 'question')} (${firstFew(resolved)}) resolved before now, so a live search can find the answers, and the scores would say nothing about forecasting. Press Ctrl-C to stop.`,
  );
}

/**
 * Runs the baseline, or the named configurations, live, and freezes their evidence. Called again, it resumes: what is
 * recorded is served, and only the rest goes live. In a cumulative study it runs every configuration on today's
 * questions, and `today.forecasts` are the first one's.
 *
 * @example
 * const { trusted, recording } = await record('scenario.ts');
 */
export async function record(scenario: ScenarioSource, options: RecordOptions = {}): Promise<RecordReport> {
  checkLabel(options.label);
  const configsToRun = (loaded: LoadedScenario): ResolvedConfig[] =>
    chooseConfigs(loaded, options.configs).slice(0, options.configs?.length || loaded.study.cumulative ? undefined : 1);
  return withSession(scenario, { ...options, access: 'create', modeFor, configsToRun }, async (session) => {
    const { cumulative } = session.study;
    const configs = configsToRun(session.scenario);
    warnOfHindsight(session, options);
    const reproduction: Reproduction = { checked: 0, faults: [] };
    const onProof = (proof: Reproduction): unknown => Object.assign(reproduction, proof);
    const runs = await runConfigs(session, configs, { command: 'record', onProof });
    for (const run of runs) withdrawMisfiled(session.recording, run);
    labelRuns(session.recording, runs, options.label);
    acceptFirstRuns(session.recording, runs);
    session.recording.commit();
    await applyScorers(session, runs);
    const comparison = compareRuns(runs, { ...session, warnings: [...session.warnings, ...reproduction.faults] });
    const report = { ...buildReport({ ...session, runs, comparison }), reproduction };
    return cumulative ? withToday(session, runs, report) : report;
  });
}
