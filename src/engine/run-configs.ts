import type { Progress, Reproduction } from '../domain/progress.ts';
import { type Question, questionHash } from '../domain/question.ts';
import type { Run, RunHeader } from '../domain/run.ts';
import type { Problem } from '../domain/trial.ts';
import { memberKeys } from '../history/trial-key.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { ReadAhead } from '../store/read-ahead.ts';
import { inContext, OURS } from '../traffic/trial-context.ts';
import { type EvidenceRequest, planEvidence } from './evidence-plan.ts';
import { DEFAULT_CONCURRENCY, Executor } from './executor.ts';
import { makeForecast } from './forecast.ts';
import { checkDownloads } from './reproduction/downloads.ts';
import { prove } from './reproduction/prove.ts';
import { RunBuilder } from './run-builder.ts';
import type { Session } from './session.ts';
import { reaggregate } from './stored-runs.ts';

export interface RunRequest extends EvidenceRequest {
  /** `record` goes live for evidence. */
  command: RunHeader['command'];
  /** By default, whether the session's recording is writable. */
  stores?: boolean;
  /** Aggregate stored trial results again, and execute nothing. */
  stored?: boolean | undefined;
  /** Draw new model samples. */
  fresh?: boolean | undefined;
  /** Told how the trials that were executed a second time came out. */
  onProof?(reproduction: Reproduction): void;
}

/** Stages can end early or be shared, so this is an upper bound. */
function trialsPerForecast(configs: readonly ResolvedConfig[]): number {
  const members = configs.flatMap(({ factors }) => memberKeys(factors));
  return configs.reduce((total, { factors }) => total + factors.stages.length, new Set(members).size);
}

function capturedNothing(
  { recording, scenario }: Session,
  questions: readonly Question[],
  { liveCalls }: Progress,
): Problem[] {
  const isExcused = scenario.settings.allowSilentTrials || questions.length === 0;
  if (isExcused || questions.some(({ id }) => recording.exchanges.hasAnswers(id))) return [];
  if (liveCalls > 0) return [{ kind: 'starved', message: 'The recording captured nothing: every request failed.' }];
  const message =
    'The recording captured nothing: the pipeline made no visible request. Its client may ignore the proxy, run in ' +
    'another process, or answer from a cache. If it needs none, set `allowSilentTrials: true`.';
  return [{ kind: 'escape', message }];
}

async function runQuestion(
  session: Session,
  executor: Executor,
  builders: RunBuilder[],
  question: Question,
): Promise<void> {
  const { trial, starved } = executor.forQuestion(question);
  const repeats = Array.from({ length: session.scenario.settings.repeats }, (_, repeat) => repeat);
  const made = await Promise.all(
    builders.flatMap((builder) =>
      repeats.map(async (repeat) => ({
        builder,
        forecast: await makeForecast(builder.config, question, repeat, trial),
      })),
    ),
  );
  const citation = {
    evidenceDigest: session.recording.questionDigest(question.id),
    questionHash: questionHash(question),
  };
  const [problems, paidFor] = [starved(), new Set<number>()];
  for (const { builder, forecast } of made) {
    builder.add(forecast, citation, paidFor);
    for (const problem of forecast.trials.flatMap(({ id }) => problems.get(id) ?? [])) builder.report(problem);
  }
}

/** Questions go a few at a time, so memory does not grow with the recording. */
async function eachQuestion(
  { recording, options, questions }: Session,
  run: (question: Question) => Promise<void>,
): Promise<void> {
  const workers = Math.min(options.concurrency ?? DEFAULT_CONCURRENCY, questions.length);
  const ids = questions.map(({ id }) => id);
  const readsAhead = questions.length > 2 * workers && ReadAhead.isWorthwhile(recording);
  const ahead = readsAhead ? inContext(OURS, () => new ReadAhead(recording, ids)) : undefined;
  const queue = questions.entries();
  const worker = async (): Promise<void> => {
    for (const [at, question] of queue) {
      const release = ahead?.start(at);
      await run(question).finally(release);
    }
  };
  await Promise.all(Array.from({ length: workers }, worker)).finally(() => ahead?.close());
}

/** One run for each configuration, in order. */
export async function runConfigs(
  session: Session,
  configs: readonly ResolvedConfig[],
  request: RunRequest,
): Promise<Run[]> {
  const { recording, scenario, options, questions, shard } = session;
  const { command, stores = recording.writable } = request;
  const generation = recording.runs.generation() + Number(request.fresh === true);
  const plan = { command, generation, shard, stores };
  if (request.stored) return reaggregate(session, configs, questions, plan, request.asIn);

  const progress: Progress = {
    done: 0,
    total: trialsPerForecast(configs) * scenario.settings.repeats * questions.length,
    liveCalls: 0,
    failed: 0,
  };
  const advance = (change: Partial<Progress>): void => {
    Object.assign(progress, change);
    options.onProgress?.({ ...progress });
  };
  const executor = new Executor(session, {
    ...plan,
    live: options.offline || !plan.stores ? 'nothing' : command === 'record' ? 'all' : 'models',
    evidence: command === 'record' ? undefined : planEvidence(session, questions, request),
    topUp: request.topUp,
    onLiveCall: () => advance({ liveCalls: progress.liveCalls + 1 }),
    onTrial: ({ status }) =>
      advance({ done: progress.done + 1, failed: progress.failed + Number(status === 'failed') }),
  });
  const builders = configs.map((config) => new RunBuilder(session, config, { ...plan, code: scenario.code ?? '' }));
  advance({});

  await executor.during(() => eachQuestion(session, (question) => runQuestion(session, executor, builders, question)));
  advance({ total: progress.done });

  const proof = await prove(session, executor.executed, { generation, records: command === 'record' });
  request.onProof?.(proof.reproduction);
  const missedDownloads = await checkDownloads(session, executor.executed, generation);

  const problems = [
    ...proof.problems,
    ...executor.problems,
    ...session.unattributed.takeProblems(),
    // Where every trial failed, their own errors say why.
    ...(command === 'record' && progress.failed < progress.done ? capturedNothing(session, questions, progress) : []),
  ];
  return builders.map((builder) => {
    for (const problem of problems) builder.report(problem);
    builder.reportOn(missedDownloads);
    return builder.finish();
  });
}
