import type { Bag } from '../domain/bag.ts';
import { type Exchange, sampleOf } from '../domain/exchange.ts';
import type { TrialGuard } from '../domain/guard.ts';
import { canonicalJson } from '../domain/json.ts';
import type { StageInput } from '../domain/pipeline.ts';
import { type Question, visibleQuestion } from '../domain/question.ts';
import type { Factors } from '../domain/study.ts';
import type { Problem, Trial, TrialResult } from '../domain/trial.ts';
import { isSameResult } from '../history/behaviour.ts';
import type { RecordedTrials } from '../history/recorded-trials.ts';
import { trialIdentity, visibleConfig } from '../history/trial-key.ts';
import { describeThrown } from '../scenario/thrown-at.ts';
import type { QuestionTraffic } from '../traffic/gateway/question-traffic.ts';
import type { Serving } from '../traffic/gateway/serving.ts';
import { inContext } from '../traffic/trial-context.ts';
import { TrialTraffic } from '../traffic/trial-traffic.ts';
import type { Clocks } from './clock/clocks.ts';
import type { Seat } from './command/workers.ts';
import type { EvidencePlan } from './evidence-plan.ts';
import type { FirstAnswers } from './first-answers.ts';
import type { LoadedPipeline } from './load-pipeline.ts';
import { failedResult, readResult } from './read-result.ts';
import { divergence } from './reproduction/divergence.ts';
import { fixFor, IF_CODE_CHANGED } from './reproduction/fixes.ts';
import type { Session } from './session.ts';
import { GivenUp, withTimeLimit } from './time-limit.ts';
import { type Circumstances, endProblems, isDownload } from './trial-problems.ts';
import type { TrialSpec } from './trial-spec.ts';

/** What the trials of one command have in common. */
export interface TrialDependencies {
  session: Session;
  pipeline: LoadedPipeline;
  serving: Serving;
  generation: number;
  stores: boolean;
  evidence?: EvidencePlan;
  clocks: Clocks;
  /** Undefined while recording. */
  recorded: RecordedTrials | undefined;
  proves?: boolean;
  firstAnswers: FirstAnswers;
  /** Fires when the trials that are running must be dropped. */
  halt: AbortSignal;
  rerun?: Seat['rerun'];
  running: Bag<TrialTraffic>;
}

export interface TrialJob extends TrialSpec {
  id: number;
  question: Question;
  shared: QuestionTraffic;
  /** Redacted, so that a trial's identity is the same with another key. */
  storedFactors: Factors;
  makeGuard: (() => TrialGuard) | undefined;
}

export interface ExecutedTrial {
  trial: Trial;
  /** The failure that left it with no search results at all, if it gave a result even so. */
  blindedBy: string | undefined;
  /** Other questions' exchanges that it was served, as downloads that the program makes once. */
  downloads: Exchange[];
  /** Whether it is a recorded trial that gave its recorded result. */
  reproduced: boolean;
}

/** By name, since a pipeline may have its own copy of the class. */
const stopsTheRun = (thrown: unknown): boolean =>
  thrown instanceof Error && 'exitCode' in thrown && ['InputError', 'BudgetError'].includes(thrown.name);

function invoke(
  { pipeline, session }: TrialDependencies,
  job: TrialJob,
  traffic: TrialTraffic,
  keepStderr: (text: string) => void,
): unknown {
  const question = visibleQuestion(job.question);
  const { repeat, member, stage } = job;
  const config = visibleConfig(job.config.factors, member, stage?.name);
  // Copies, so that what one trial does to its input reaches no other.
  if (stage) {
    const input = structuredClone({ ...stage.input, question, config, repeat }) as StageInput;
    return pipeline.runStage
      ? pipeline.runStage(stage.name, input, traffic)
      : session.scenario.stages.get(stage.name)?.(input);
  }
  const input = structuredClone({ question, config, member, repeat });
  return pipeline.run(input, traffic, keepStderr);
}

async function resultOf(
  dependencies: TrialDependencies,
  job: TrialJob,
  traffic: TrialTraffic,
  keepStderr: (text: string) => void,
): Promise<TrialResult> {
  const refusal = dependencies.firstAnswers.whyNotToRun(job);
  if (refusal) {
    traffic.log.report(refusal);
    return failedResult('It was not run.');
  }
  const { options, scenario } = dependencies.session;
  const who = job.stage ? `The stage "${job.stage.name}"` : 'The pipeline';
  const seconds = options.timeout ?? scenario.settings.timeout;
  const seat = {
    halt: dependencies.halt,
    config: job.config,
    hasClock: traffic.clock !== undefined,
    rerun: dependencies.rerun,
  };
  if (!job.stage && dependencies.pipeline.reserve) await dependencies.pipeline.reserve(traffic, seat);
  options.onTrial?.(`question "${job.question.id}" of "${job.config.name}"`, seconds);
  const call = async (): Promise<TrialResult> => {
    try {
      const result = readResult(
        await inContext(traffic, () => invoke(dependencies, job, traffic, keepStderr)),
        job.question,
        who,
      );
      dependencies.firstAnswers.note(job, result, traffic.log.requests);
      return result;
    } catch (thrown) {
      if (stopsTheRun(thrown)) dependencies.serving.stop(thrown);
      return failedResult(
        dependencies.pipeline.isCommand && !job.stage
          ? describeThrown(thrown)
          : `${who} threw: ${describeThrown(thrown)}`,
      );
    } finally {
      await traffic.settle();
    }
  };
  let called: Promise<TrialResult> | undefined;
  try {
    const start = (giveUp: (reason: string) => void): Promise<TrialResult> => {
      traffic.onOverrun = giveUp;
      called = call();
      return called;
    };
    return await withTimeLimit(start, seconds, dependencies.halt);
  } catch (error) {
    traffic.abandon();
    // A command ends when it is abandoned, and hands over its standard error as it does.
    if (dependencies.pipeline.isCommand && !job.stage) await called;
    if (error instanceof GivenUp) return failedResult(`${who} ${error.message}`);
    throw error;
  }
}

/** Runs one trial with its traffic served, and stores it with its timeline. */
export async function executeTrial(
  dependencies: TrialDependencies,
  job: TrialJob,
  isStopped: () => boolean,
): Promise<ExecutedTrial> {
  const { recording, scenario } = dependencies.session;
  const { id, question, repeat, member, stage, shared } = job;
  const place = { id, question: question.id, repeat, member, stage: stage?.name ?? null };
  const [startedAt, started] = [new Date().toISOString(), performance.now()];
  let isFiled = false;
  let stderr: string | null = null;

  const evidence = dependencies.evidence?.(question.id, job, job.storedFactors);
  const recorded =
    stage || evidence?.borrowed ? undefined : dependencies.recorded?.find(question, job.storedFactors, repeat, member);
  const downloads: Exchange[] = [];

  const traffic = new TrialTraffic(dependencies.serving, shared, {
    id,
    repeat,
    member,
    asOf: question.asOf,
    mode: job.config.factors.evidence,
    makeGuard: job.makeGuard,
    isRecorded: dependencies.proves || recorded !== undefined,
    onDownload: (exchange) => downloads.push(exchange),
    clock: dependencies.clocks.forTrial(question),
    limits: scenario.settings.limits,
    identity: () => trialIdentity(job.storedFactors, repeat, member, place.stage),
    revision: () => canonicalJson([scenario.code, job.storedFactors.guards]),
    sample: sampleOf(dependencies.generation, repeat, stage?.name ?? member),
    beforeWrite: () => {
      if (!isFiled) recording.trials.start(place, startedAt);
      isFiled = true;
    },
    ...evidence,
  });
  const leave = dependencies.running.add(traffic);
  const result = await resultOf(dependencies, job, traffic, (text) => (stderr = text)).finally(leave);

  const mustAsk = !stage && !scenario.settings.allowSilentTrials;
  const circumstances: Circumstances = {
    result,
    isCommand: dependencies.pipeline.isCommand,
    isDownload: (request) => isDownload(dependencies.session, request),
    expectsEvidence: mustAsk && job.config.factors.evidence !== 'none',
    expectsTraffic: () => mustAsk && dependencies.serving.live !== 'all' && recording.exchanges.hasAnswers(question.id),
  };
  for (const problem of endProblems(traffic, circumstances)) traffic.log.report(problem);
  const { scrubber } = scenario.inspector.secrets;
  const trial: Trial = Object.assign({}, place, traffic.log.close(), scrubber.json(result));
  const diverged = recorded && divergence(dependencies.session, recorded, trial, traffic.log.requests);
  const withFix = (problem: Problem): Problem => {
    if (!problem.cause) return problem;
    const ifChanged = recorded ? [IF_CODE_CHANGED] : [];
    return { ...problem, message: [problem.message, fixFor(problem.cause, scenario), ...ifChanged].join(' ') };
  };
  trial.problems = scrubber.json([...trial.problems.map(withFix), ...(diverged ? [diverged] : [])]);
  if (!dependencies.stores) recording.trials.hold(id, traffic.log.requests);
  else if (!isStopped()) {
    const log = { requests: traffic.log.requests, decisions: scrubber.json(traffic.guard?.decisions ?? []) };
    recording.trials.finish(trial, log, {
      startedAt,
      durationMs: Math.round(performance.now() - started),
      stderr: scrubber.json(stderr),
    });
  }
  const blindedBy = result.status === 'failed' ? undefined : traffic.log.failureOfAll('search');
  return { trial, blindedBy, downloads, reproduced: recorded !== undefined && isSameResult(recorded.trial, trial) };
}
