import { compareRuns } from '../analysis/compare-runs.ts';
import { type AcceptedRun, judgeGate } from '../analysis/gate/gate.ts';
import type { GateResult } from '../analysis/gate/gate-result.ts';
import type { Report } from '../analysis/report.ts';
import { commandLine } from '../domain/command-line.ts';
import { EXIT } from '../domain/errors.ts';
import { isSample, onQuestions, type Run, type RunHeader } from '../domain/run.ts';
import { runBeforeTopUps } from '../engine/before-top-ups.ts';
import { runConfigs } from '../engine/run-configs.ts';
import { scenarioWords } from '../engine/scenario-words.ts';
import { type RunOptions, withSession } from '../engine/session.ts';
import { sampleWords } from '../history/question-choice.ts';
import { buildReport } from '../queries/build-report.ts';
import { chooseConfigs, type LoadedScenario, type ScenarioSource } from '../scenario/load-scenario.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { applyScorers } from './apply-scorers.ts';

export interface CheckOptions extends RunOptions {
  /** Aggregates stored trial results again, and executes no pipeline. */
  stored?: boolean | undefined;
}

export type CheckReport = Report & { gate: GateResult };

/** The chosen configurations, with the baseline where one of them is held against it. */
function configsToCheck(scenario: LoadedScenario, names: readonly string[] = []): ResolvedConfig[] {
  const { gate, configs } = scenario.study;
  const needsBaseline = names.some((name) => gate.candidates.includes(name));
  return chooseConfigs(scenario, needsBaseline ? [...configs.slice(0, 1), ...names] : names);
}

/**
 * Executes each configuration from the recording and holds it to its accepted run. It is offline and writes nothing.
 * A gate that fails is returned, not thrown.
 *
 * @example
 * const { gate } = await check('scenario.ts');
 * expect(gate.checks.filter(({ status }) => status !== 'pass')).toEqual([]);
 */
export async function check(scenario: ScenarioSource, options: CheckOptions = {}): Promise<CheckReport> {
  const { stored, configs: names = [] } = options;
  return withSession(scenario, { ...options, access: 'read', offline: true }, async (session) => {
    const { recording } = session;
    const configs = configsToCheck(session.scenario, names);
    const runs = await runConfigs(session, configs, { command: 'check', stored });
    const accepted = recording.runs.accepted();
    const isJudged = session.scenario.scorers.has(session.study.gate.metric);
    const sampled = isSample(session) ? new Set(session.questions.map(({ id }) => id)) : undefined;
    const load = (id: number): Run => {
      const run = recording.runs.loadSoFar(id);
      return sampled ? onQuestions(run, sampled) : run;
    };
    const sinceAccepted = await runBeforeTopUps(session, configs, stored);
    const standards = runs.flatMap(({ config }) => [accepted.get(config), sinceAccepted.get(config)?.toppedUp]);
    const judged = isJudged ? standards.flatMap((header) => (header ? load(header.id) : [])) : [];
    const standard = (header: RunHeader | undefined): AcceptedRun | undefined =>
      header && {
        ...header,
        forecasts:
          header.study.cumulative || sampled ? load(header.id).forecasts : recording.forecasts.ofRun(header.id),
        load: () => judged.find(({ id }) => id === header.id) ?? load(header.id),
      };
    await applyScorers(session, [...runs, ...judged]);
    const comparison = compareRuns(runs, session);
    const where = scenarioWords(session);
    const gate = judgeGate({
      ...session,
      runs,
      comparison,
      acceptedRun: (config) => standard(accepted.get(config)),
      topUpsSince(config) {
        const since = sinceAccepted.get(config);
        return since && { before: since.before, toppedUp: standard(since.toppedUp) };
      },
      command: (name, config) => commandLine(name, ...where, '--config', config),
    });
    comparison.trusted = gate.exitCode !== EXIT.untrusted;
    const command = [
      'check',
      ...where,
      ...(stored ? ['--stored'] : []),
      ...sampleWords(options),
      ...names.flatMap((name) => ['--config', name]),
    ];
    return { ...buildReport({ ...session, comparison, runs, audits: false, command, gate }), gate };
  });
}
