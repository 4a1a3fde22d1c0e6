import { existsSync } from 'node:fs';
import { typedPath } from '../domain/command-line.ts';
import { InputError, SamefactsError } from '../domain/errors.ts';
import type { Progress } from '../domain/progress.ts';
import type { Question } from '../domain/question.ts';
import { type Commit, isSample } from '../domain/run.ts';
import type { EvidenceMode, Study } from '../domain/study.ts';
import { occasionsSoFar, todaysOccasions } from '../history/occasions.ts';
import { chooseQuestions, parseShard } from '../history/question-choice.ts';
import {
  chooseConfigs,
  inModes,
  type LoadedScenario,
  loadScenario,
  type ScenarioSource,
} from '../scenario/load-scenario.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { type Access, type Recording, withRecording } from '../store/recording.ts';
import { IgnoredHosts } from '../traffic/gateway/ignored-hosts.ts';
import type { CostCap } from '../traffic/gateway/serving.ts';
import { intercept, reassertInterception } from '../traffic/interception.ts';
import { LiveClient } from '../traffic/live/live-client.ts';
import type { StartupTraffic } from '../traffic/startup-traffic.ts';
import { UnattributedRequests } from '../traffic/unattributed-requests.ts';
import { capCost } from './cost-cap.ts';
import { gitCommit } from './git-commit.ts';
import { type LoadedPipeline, loadPipeline } from './load-pipeline.ts';
import { openStartup } from './open-startup.ts';

/** What every function that runs trials accepts. */
export interface RunOptions {
  /** The names of the configurations to run. */
  configs?: readonly string[] | undefined;
  /** Run only the questions with these ids. Such a run replaces no whole one, and is never accepted. */
  questions?: readonly string[] | undefined;
  /** Run only this many questions: the same spread each time. */
  limit?: number | undefined;
  /** Stop with a BudgetError before live model calls cost more than this, at the scenario's `prices`. */
  maxCost?: number | undefined;
  /** Trials at once; 8 by default. */
  concurrency?: number | undefined;
  /** Seconds for one trial, in place of the scenario's `timeout`. */
  timeout?: number | undefined;
  /** A recording's path, in place of the scenario's. */
  recording?: string | undefined;
  /** Stops the work with an InterruptedError. Finished exchanges are kept. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Told the scenario's files once it has loaded, before any work. It may throw to stop there. */
  onLoad?: ((inputs: string[]) => void) | undefined;
  /** Told the time limit and the name of each trial as it starts, for a watchdog. */
  onTrial?: ((name: string, seconds: number) => void) | undefined;
}

export interface SessionOptions extends RunOptions {
  access: Access;
  /** Nothing leaves the process. */
  offline?: boolean | undefined;
  /** Only stored trials are used, so the pipeline is not even loaded. */
  stored?: boolean | undefined;
  topUp?: boolean | undefined;
  shard?: string | undefined;
  /** The configurations that will run, where those are not all of `configs`. */
  configsToRun?: (scenario: LoadedScenario) => ResolvedConfig[];
  mayLackPipeline?: boolean;
  /** The evidence mode that serves a configuration, given its own. */
  modeFor?: (own: EvidenceMode) => EvidenceMode;
}

/** A scenario, its open recording, and the interception that was in place before the scenario loaded. */
export interface Session {
  scenario: LoadedScenario;
  study: Study;
  recording: Recording;
  /** With their recorded `asOf`, and their outcomes as they stand. Recording a cumulative study, only today's. */
  questions: Question[];
  /** Which part of the study's questions those are; null for all. */
  shard: string | null;
  /** As the scenario loaded. Looked up only where runs are stored. */
  commit: Commit | undefined;
  /** Given under `maxCost`. */
  costCap: CostCap | undefined;
  warnings: string[];
  options: SessionOptions;
  pipeline: LoadedPipeline | undefined;
  client: LiveClient;
  ignored: IgnoredHosts;
  unattributed: UnattributedRequests;
  startup: StartupTraffic;
}

function questionsOf(
  { questions: given, place, study }: LoadedScenario,
  recording: Recording,
  access: Access,
): Pick<Session, 'questions' | 'warnings'> {
  if (study.cumulative && access !== 'create') return occasionsSoFar(recording, given);
  if (study.cumulative) {
    if (!given) throw noQuestions(place);
    return todaysOccasions(recording, given);
  }
  if (!given) {
    const stored = recording.questions.read();
    if (stored.questions.length === 0) throw noQuestions(place);
    return stored;
  }
  const recorded = new Map(recording.questions.texts());
  const reworded = given.filter(({ id, text }) => ![undefined, '', id, text].includes(recorded.get(id)));
  if (recording.writable) recording.questions.put(given);
  const { questions, warnings } = recording.questions.complete(given);
  const [first] = reworded;
  if (first) {
    const more = reworded.length > 1 ? ` (and ${reworded.length - 1} more)` : '';
    warnings.push(
      `The text of question "${first.id}"${more} has changed, and it keeps the evidence recorded for the old text. If it is another question, give it a new id.`,
    );
  }
  return { questions, warnings };
}

/** Chosen before the recording is opened, so that it gives no `asOf` to a question that is not run yet. */
function listedSample(
  { questions, study }: LoadedScenario,
  options: SessionOptions,
): Pick<Session, 'questions' | 'shard'> | undefined {
  const chosen = questions && !study.cumulative ? chooseQuestions(questions, options) : undefined;
  return chosen && isSample(chosen) ? chosen : undefined;
}

const noQuestions = (place: string): InputError =>
  new InputError(`${place}: questions: missing. Add the path of a table, or an array of { id, text }.`);

const noPipeline = (place: string): InputError =>
  new InputError(
    `${place}: pipeline: missing. Add a function, a module's path, { python: 'bot.py:forecast' } or { command: ['python3', 'bot.py'] }.`,
  );

function checkOptions({ concurrency = 1, timeout = 1, limit = 1, maxCost = 0, shard }: SessionOptions): void {
  if (shard !== undefined) parseShard(shard);
  if (!Number.isInteger(limit) || limit < 1) throw new InputError('limit: give a whole number of 1 or more.');
  if (!Number.isFinite(maxCost) || maxCost < 0) throw new InputError('maxCost: give an amount of 0 or more.');
  if (!Number.isInteger(concurrency) || concurrency < 1)
    throw new InputError('concurrency: give a whole number of 1 or more.');
  if (!(timeout > 0 && timeout <= 1_000_000))
    throw new InputError('timeout: give a number of seconds, above 0 and up to a million.');
}

/** Everything is checked before the recording is opened, so that bad input creates and changes nothing. */
export async function withSession<Result>(
  source: ScenarioSource,
  options: SessionOptions,
  work: (session: Session) => Result | Promise<Result>,
): Promise<Result> {
  checkOptions(options);
  let scenario: LoadedScenario | undefined;
  const goesLive = options.access === 'create' || (options.access === 'write' && options.topUp === true);
  const startup = openStartup(source, goesLive, () => scenario?.recording ?? options.recording);
  const unattributed = new UnattributedRequests(startup);
  // SDKs keep the `fetch` that they first see, so this comes before the user's modules load.
  const undos: (() => unknown)[] = [intercept(unattributed), startup.client.close.bind(startup.client)];
  const withEarlyRefusal = (error: unknown): never => {
    const [early] = unattributed.takeProblems();
    throw early && error instanceof InputError
      ? new InputError(`${error.message}\n${early.message}`, { cause: error })
      : error;
  };
  try {
    const loaded = await loadScenario(source, options.recording).catch(withEarlyRefusal);
    scenario = loaded;
    options.onLoad?.(loaded.inputs);
    const configs = options.configsToRun?.(loaded) ?? chooseConfigs(loaded, options.configs);
    const costCap = options.offline ? undefined : capCost(loaded, options.stored ? [] : configs, options.maxCost);
    const sample = listedSample(loaded, options);
    const client = new LiveClient(loaded.settings.live);
    undos.push(() => client.close());
    const ignored = new IgnoredHosts(loaded.settings.evidence.ignoreHosts, options.offline ? undefined : client);
    unattributed.ignore(ignored);
    Object.assign(startup, { client, inspector: loaded.inspector });
    if (!loaded.settings.pipeline && !options.stored && !options.mayLackPipeline) throw noPipeline(loaded.place);
    const loadOptions = { ignored, whileLoading: unattributed.whileLoading, signal: options.signal };
    const pipeline = options.stored
      ? undefined
      : await unattributed.load(() => loadPipeline(loaded, loadOptions)).catch(withEarlyRefusal);
    undos.push(() => pipeline?.close());
    reassertInterception();
    const [early] = unattributed.takeProblems();
    if (early) throw new InputError(`${loaded.place}, as it loaded: ${early.message}`);
    if (!loaded.questions && options.access === 'create' && !existsSync(loaded.recording))
      throw noQuestions(loaded.place);

    return await withRecording(typedPath(loaded.recording), options.access, (recording) => {
      const { questions, warnings } = questionsOf({ ...loaded, ...sample }, recording, options.access);
      return work({
        scenario: options.modeFor ? inModes(loaded, options.modeFor) : loaded,
        study: loaded.study,
        recording,
        ...(sample ? { ...sample, questions } : chooseQuestions(questions, options)),
        costCap,
        commit: recording.writable ? gitCommit(loaded) : undefined,
        warnings: [...loaded.warnings, ...(pipeline?.warnings ?? []), ...warnings],
        options,
        pipeline,
        client,
        ignored,
        unattributed,
        startup,
      });
    });
  } catch (error) {
    if (scenario && error instanceof SamefactsError)
      error.message = scenario.inspector.secrets.scrubber.text(error.message);
    throw error;
  } finally {
    for (const undo of undos.reverse()) await undo();
  }
}
