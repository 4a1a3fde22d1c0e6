import { commandLine } from '../domain/command-line.ts';
import { InputError } from '../domain/errors.ts';
import { isSample, type Run } from '../domain/run.ts';
import { runConfigs } from '../engine/run-configs.ts';
import { scenarioWords } from '../engine/scenario-words.ts';
import { type RunOptions, type Session, withSession } from '../engine/session.ts';
import { assess, isValid, needsReplay } from '../history/assess.ts';
import { isSameRun } from '../history/behaviour.ts';
import { explain, explainOutdated } from '../history/explain.ts';
import { latest, seriesOf } from '../history/series.ts';
import { chooseConfigs, type ScenarioSource } from '../scenario/load-scenario.ts';
import { applyScorers } from './apply-scorers.ts';

export interface AcceptOptions extends RunOptions {
  /** Accepts what `check --stored` would see, and executes no pipeline. */
  stored?: boolean | undefined;
}

export interface AcceptedConfig {
  name: string;
  /** `skipped` has never been run, and needs the live model; `refused` gave nothing that `check` could be held to. */
  status: 'accepted' | 'unchanged' | 'skipped' | 'refused';
  /** The run that was accepted before, and the one that is now. */
  previousRun: number | null;
  acceptedRun: number | null;
  message: string;
}

export interface Acceptance {
  schemaVersion: 1;
  /** False where a run was refused, or there was none at all: exit 3. */
  trusted: boolean;
  configs: AcceptedConfig[];
  warnings: string[];
}

/** The latest run of its series, if that did just what `seen` did. */
function storedTwin({ recording }: Session, seen: Run): Run | undefined {
  const last = latest(recording, seriesOf(seen));
  const run = last && recording.runs.loadSoFar(last.id);
  return run?.code === seen.code && isSameRun(run, seen) && isValid(assess(run, seen)) ? run : undefined;
}

function acceptRun(session: Session, run: Run): AcceptedConfig {
  const { recording } = session;
  const name = run.config;
  const previousRun = recording.runs.accepted().get(name)?.id ?? null;
  const stays = { name, previousRun, acceptedRun: previousRun };
  const findings = assess(run, session);
  if (!isValid(findings)) {
    const replay = `\`${commandLine('replay', ...scenarioWords(session), '--config', name)}\``;
    if (needsReplay(findings) && !latest(recording, { config: name }))
      return { ...stays, status: 'skipped', message: `It has no run yet. Make one with ${replay}.` };
    const lines = [...explain(run, findings).reasons, ...(needsReplay(findings) ? [`Run ${replay} first.`] : [])];
    return { ...stays, status: 'refused', message: lines.join('\n') };
  }
  if (run.id === previousRun) return { ...stays, status: 'unchanged', message: `Run ${run.id} is accepted already.` };
  recording.runs.accept(run.id);
  const message = `Run ${run.id} is accepted${previousRun === null ? '' : `, in place of run ${previousRun}`}.`;
  return { name, status: 'accepted', previousRun, acceptedRun: run.id, message };
}

/** Executes each configuration offline, and makes what it did the behaviour that `check` holds it to. */
export async function accept(scenario: ScenarioSource, options: AcceptOptions = {}): Promise<Acceptance> {
  return withSession(
    scenario,
    { ...options, access: 'write', offline: true, mayLackPipeline: true },
    async (session) => {
      if (isSample(session)) throw new InputError('A partial run is never accepted. Leave out --limit and --question.');
      const configs = chooseConfigs(session.scenario, options.configs);
      // Trials that were imported, or whose pipeline is not here, cannot be executed.
      const stored =
        !session.pipeline ||
        configs.every(({ name }) => latest(session.recording, { config: name })?.code === 'import');
      const request = { command: 'replay', stored } as const;
      // Nothing is stored at first, so that a refusal or a repeat adds no run.
      const seen = await runConfigs(session, configs, { ...request, stores: false });
      const known = seen.map((run) => (isValid(assess(run, session)) ? storedTwin(session, run) : run));
      const unstored = configs.filter((_, at) => !known[at]);
      const added = unstored.length > 0 ? await runConfigs(session, unstored, request) : [];
      if (added.length > 0) await applyScorers(session, added);
      const runs = known.flatMap((run) => run ?? added.shift() ?? []);

      const results = runs.map((run) => acceptRun(session, run));
      const statuses = new Set(results.map(({ status }) => status));
      const outdated = explainOutdated(runs.map((run) => ({ run, findings: assess(run, session) })));
      return {
        schemaVersion: 1,
        trusted: !statuses.has('refused') && (statuses.has('accepted') || statuses.has('unchanged')),
        configs: results,
        warnings: [...session.warnings, ...outdated],
      };
    },
  );
}
