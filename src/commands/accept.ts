import { commandLine } from '../domain/command-line.ts';
import { series } from '../domain/phrasing.ts';
import type { RunHeader } from '../domain/run.ts';
import { editsSince } from '../engine/edits-since.ts';
import { scenarioWords } from '../engine/scenario-words.ts';
import { type RunOptions, type Session, withSession } from '../engine/session.ts';
import { whyInvalid } from '../history/run-validity.ts';
import { chooseConfigs, type ScenarioSource } from '../scenario/load-scenario.ts';
import { isOfOtherCode, pipelineCode } from '../scenario/pipeline-code.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';

export interface AcceptOptions extends RunOptions {
  /** Aggregates stored trial results again, and executes no pipeline. */
  stored?: boolean | undefined;
}

export interface AcceptedConfig {
  name: string;
  /** `skipped` has no run yet; `refused` has none that `check` could be held to. */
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

/** Why `check` could not be held to this run. */
function objection(
  { recording, scenario, warnings }: Session,
  config: ResolvedConfig,
  header: RunHeader,
  code: string | undefined,
): string | undefined {
  const run = recording.runs.load(header.id);
  const edited = editsSince(run, config, scenario);
  if (isOfOtherCode(run, code)) {
    // A rule written in the scenario itself cannot be told from the pipeline, and --stored is how it is tried.
    if (run.command !== 'replay --stored') edited.push('code');
    else
      warnings.push(
        `Run ${run.id} of "${run.config}" has stored trials, and the code has changed since they were made. If that was in the pipeline, replay without --stored.`,
      );
  }
  if (edited.length > 0) return `The scenario has changed its ${series(edited)} since its newest run, ${run.id}.`;
  const reasons = whyInvalid(run, scenario.study);
  return reasons.length > 0 ? `Its newest run, ${run.id}, is invalid. ${reasons.join(' ')}` : undefined;
}

function acceptNewest(session: Session, config: ResolvedConfig, code: string | undefined): AcceptedConfig {
  const { runs } = session.recording;
  const { name } = config;
  const previousRun = runs.accepted().get(name)?.id ?? null;
  const stays = { name, previousRun, acceptedRun: previousRun };
  const replay = `\`${commandLine('replay', ...scenarioWords(session), '--config', name)}\``;
  // A shard, or a side experiment under `--evidence`, is not a run that `check` could repeat.
  const whole = runs.finished().filter((run) => run.config === name && run.shard === null);
  const newest = whole.findLast((run) => run.factors.evidence === config.factors.evidence) ?? whole.at(-1);
  if (!newest) return { ...stays, status: 'skipped', message: `It has no run yet. Make one with ${replay}.` };
  const fault = objection(session, config, newest, code);
  if (fault) return { ...stays, status: 'refused', message: `${fault}\nRun ${replay} first.` };
  if (newest.id === previousRun)
    return { ...stays, status: 'unchanged', message: `Its newest run, ${newest.id}, is accepted already.` };
  runs.accept(newest.id);
  const message = `Run ${newest.id} is accepted${previousRun === null ? '' : `, in place of run ${previousRun}`}.`;
  return { name, status: 'accepted', previousRun, acceptedRun: newest.id, message };
}

/** Makes each configuration's newest run the one that `check` holds it to. It executes no pipeline. */
export async function accept(scenario: ScenarioSource, options: AcceptOptions = {}): Promise<Acceptance> {
  return withSession(scenario, { ...options, access: 'write', offline: true, executes: false }, (session) => {
    const code = pipelineCode(session.scenario);
    const configs = chooseConfigs(session.scenario, options.configs).map((config) =>
      acceptNewest(session, config, code),
    );
    const trusted =
      configs.every(({ status }) => status !== 'refused') && configs.some(({ status }) => status !== 'skipped');
    return { schemaVersion: 1, trusted, configs, warnings: session.warnings };
  });
}
