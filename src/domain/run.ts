import type { AnswerValue } from './answer.ts';
import type { GuardDecision } from './guard.ts';
import type { Json, JsonObject } from './json.ts';
import type { Price, Usage } from './provider.ts';
import type { ScenarioKind } from './question.ts';
import type { Judgement, Labels } from './scorer.ts';

export const EVIDENCE_MODES = ['exact', 'pool', 'ranked', 'fixed', 'none'] as const;
export type EvidenceMode = (typeof EVIDENCE_MODES)[number];

/** Everything that can differ between two configurations, as plain data. A function is held as its source text. */
export interface Factors {
  model: string | string[];
  prompt: string;
  params: JsonObject;
  members: number;
  /** `{ rule, ...options }`; a user's function is `{ rule: 'function', source }`. */
  aggregation: JsonObject;
  /** The stages that run, in order, each with what the configuration sets for it. */
  stages: { name: string; model?: string; prompt?: string; params?: JsonObject }[];
  calibration: JsonObject | null;
  evidence: EvidenceMode;
  guards: Json;
}

export const FAILURE_POLICIES = ['invalid', 'half', 'worst', 'drop'] as const;
export type FailurePolicy = (typeof FAILURE_POLICIES)[number];

export const CLOCKS = ['real', 'recorded', 'asOf'] as const;

export interface Gate {
  /** One of the kind's metrics, or a scorer's name. */
  metric: string;
  /** For `metric`; absent means that metric's default. */
  margin?: number;
  /** Configurations that `check` also holds against the baseline. */
  candidates: string[];
  failOn: 'margin' | 'worse' | 'change';
  /** Verdicts hold however often one looks. By default, in a cumulative study. */
  sequential?: boolean;
}

/** What a scenario says about judging its runs. Stored with each run, so that the recording alone is enough. */
export interface Study {
  /** The scenario's path, relative to the recording. */
  scenario: string | null;
  /** In the scenario's order: the first is the baseline. */
  configs: string[];
  /** Each configuration's own evidence mode, which `--evidence` overrides. Absent from the oldest runs. */
  modes?: Record<string, EvidenceMode>;
  /** Absent from runs of format 1, whose requests were answered by older rules. */
  format?: 2;
  /** Absent for yes or no. */
  kind?: ScenarioKind;
  /** The scenario's own metrics, by name. Their scores come with each side's forecasts. */
  scorers?: Record<string, { higherIsBetter: boolean; labels?: Labels }>;
  gate: Gate;
  /** What a failed forecast does: spoil the comparison, score as no opinion, score as the worst answer, or leave both sides. */
  onFailure: FailurePolicy;
  /** By model name. */
  prices: Record<string, Price>;
  /** Each model's knowledge cutoff, as an ISO date. */
  cutoffs: Record<string, string>;
  /** What happens to documents dated after a question's `asOf`. */
  leakage: 'flag' | 'drop';
  /** Absent for the real clock. */
  clock?: (typeof CLOCKS)[number];
  /** Absent unless trials were isolated. */
  isolate?: true;
  allowProviderSearch: boolean;
  /** The evidence or the model is made up, and every report must say so. */
  simulated: boolean;
  /** Questions are added day by day, and a run stands for the earlier days' too. */
  cumulative?: boolean;
  /** The field of the questions that holds someone else's forecasts. */
  reference?: string;
}

/** How one request was answered. `exact` also covers a model call that was reused. */
export type Served = 'live' | 'exact' | 'pool' | 'fixed' | 'none' | 'missed' | 'stale' | 'refused';

export interface Tally {
  evidence: { live: number; exact: number; pool: number; fixed: number; none: number; missed: number; refused: number };
  modelCalls: { live: number; replayed: number; stale: number };
  /** Of the searches that the pool answered, how many asked with other settings, or for more, than any recorded one. */
  unmatched?: number;
  /** How long it waited for models, as their calls took when they were recorded. Calls made at once count once. */
  modelMs?: number;
}

/** A trial's calls to one model, as the request named it. */
export interface ModelUse {
  model: string;
  calls: number;
  /** Calls whose reply gave no token counts. */
  uncounted: number;
  /** Over all calls, and over those that were paid for in this run. */
  usage: Usage;
  liveUsage: Usage;
  answeredAs: string[];
  /** When the earliest and latest answers were captured. */
  firstAt: string;
  lastAt: string;
}

/**
 * Something that bears on whether a trial's result can be believed.
 * - `miss`, `stale`: evidence, or a model call, that the recording could not answer.
 * - `escape`: traffic that was blocked, or that evidently bypassed the recorder.
 * - `starved`: it gave a result although every search, or every model call, failed.
 * - `provider-search`: the model's provider searched the live web.
 * - `guard-failed`: a guard broke, and so refused what it could not judge.
 * - `diverged`: a recorded trial, with nothing changed, asked for or saw something else than it did then.
 * - `shared-state`: executed again, a trial showed that searches pass from one trial to another.
 * - `not-run`: it was left out, because the first answers of its configuration could not be read.
 * - `upstream-error`, `unreadable`, `unobserved`: a failure that was never made good; a reply that we could not parse;
 *   a child process, worker or socket that we cannot see into. These three warn; the others spoil the run.
 */
export interface Problem {
  kind:
    | 'miss'
    | 'stale'
    | 'escape'
    | 'starved'
    | 'provider-search'
    | 'guard-failed'
    | 'diverged'
    | 'shared-state'
    | 'not-run'
    | 'upstream-error'
    | 'unreadable'
    | 'unobserved';
  message: string;
  cause?: Cause;
}

/** The habit of a pipeline that a problem points to. */
export type Cause = 'clock' | 'cache' | 'queue' | 'unknown';

export type ResultStatus = 'ok' | 'abstained' | 'failed';

export interface TrialResult {
  status: ResultStatus;
  answer: AnswerValue | null;
  confidence: number | null;
  rationale: string | null;
  /** Why it abstained or failed. */
  reason: string | null;
  details: JsonObject | null;
}

export interface Trial extends TrialResult {
  /** Runs that share a trial hold the same id. */
  id: number;
  question: string;
  repeat: number;
  /** 0 for a stage. */
  member: number;
  stage: string | null;
  tally: Tally;
  models: ModelUse[];
  problems: Problem[];
  /** A hash of the requests that it made, whatever their order. */
  requestsHash: string;
}

/** A document of the recording: the exchange that returned it, and its place in that reply. */
export type DocumentRef = [exchange: number, rank: number];

/** One line of a trial's timeline. */
export interface LoggedRequest {
  kind: 'search' | 'fetch' | 'http' | 'token' | 'model';
  served: Served;
  method: string;
  /** Redacted. */
  url: string;
  provider: string | null;
  query: string | null;
  /** The stored exchange that answered, for `live` and `exact`. */
  exchange: number | null;
  /** What was served, where that is not simply the exchange's own documents. */
  documents: DocumentRef[] | null;
  /** Milliseconds after the trial began. */
  at: number;
}

export interface TrialLog {
  requests: LoggedRequest[];
  decisions: GuardDecision[];
}

/** One question and repeat of a run: `failed` if a member or stage failed, `abstained` if no member answered. */
export interface Forecast {
  question: string;
  repeat: number;
  status: ResultStatus;
  /** The members' aggregate. */
  aggregate: AnswerValue | null;
  stages: { stage: string; answer: AnswerValue }[];
  /** After the stages and before calibration, which may need outcomes and so is applied when scoring. */
  answer: AnswerValue | null;
  reason: string | null;
}

/** What a run saw of one question. Two runs are comparable on it only where both hashes agree. */
export interface Citation {
  evidenceDigest: string;
  /** A hash of the question as the pipeline received it, apart from its cluster and `resolvesAt`. */
  questionHash: string;
}

export interface RunHeader {
  /** 0 for a run that is not stored. */
  id: number;
  config: string;
  factors: Factors;
  /** A hash that hints at whether the pipeline's code has changed. */
  code: string;
  command: 'record' | 'replay' | 'replay --stored' | 'attribute' | 'check' | 'import' | 'capture';
  study: Study;
  repeats: number;
  generation: number;
  /** Null for a run over all the questions. Else a shard, such as "2/4", or "sample:" and a hash of its questions. */
  shard: string | null;
  status: 'unfinished' | 'complete';
  startedAt: string;
  finishedAt: string | null;
}

export interface Commit {
  hash: string;
  /** There were edits that it does not hold. */
  dirty: boolean;
}

export interface Run extends RunHeader {
  /** Beside other versions of itself, a run's `config` is such as "careful@v3", and this is "careful". */
  versionOf?: string;
  /** In a cumulative study: by question, the run that made its forecast. */
  madeBy?: ReadonlyMap<string, Pick<RunHeader, 'id' | 'code'>>;
  citations: Map<string, Citation>;
  forecasts: Forecast[];
  trials: Trial[];
  /** What the scorers made of its answers. */
  judgements?: Judgement[];
  /** Problems that belong to no one trial. */
  problems: Problem[];
}

export const SAMPLE = 'sample:';

/** Whether a run was a try on a few questions, under `--limit` or `--question`. */
export function isSample({ shard }: Pick<RunHeader, 'shard'>): boolean {
  return shard?.startsWith(SAMPLE) ?? false;
}

/** What a run did on some of its questions. */
export function onQuestions(run: Run, ids: ReadonlySet<string>): Run {
  const isKept = ({ question }: { question: string }): boolean => ids.has(question);
  return {
    ...run,
    citations: new Map([...run.citations].filter(([id]) => ids.has(id))),
    forecasts: run.forecasts.filter(isKept),
    trials: run.trials.filter(isKept),
    ...(run.judgements && { judgements: run.judgements.filter(({ trial }) => isKept(trial)) }),
  };
}

export const DEFAULT_STUDY: Study = {
  scenario: null,
  configs: [],
  gate: { metric: 'brier', candidates: [], failOn: 'margin' },
  onFailure: 'invalid',
  prices: {},
  cutoffs: {},
  leakage: 'flag',
  allowProviderSearch: false,
  simulated: false,
};

export function emptyTally(): Tally {
  return {
    evidence: { live: 0, exact: 0, pool: 0, fixed: 0, none: 0, missed: 0, refused: 0 },
    modelCalls: { live: 0, replayed: 0, stale: 0 },
  };
}

/** Where a run stands, for a progress bar. */
export interface Progress {
  done: number;
  total: number;
  liveCalls: number;
  failed: number;
}

/** A trial as a run holds it when another run paid for it: to this run, its live requests were replayed. */
export function asShared(trial: Trial): Trial {
  const { evidence, modelCalls } = trial.tally;
  if (evidence.live + modelCalls.live === 0) return trial;
  return {
    ...trial,
    tally: {
      ...trial.tally,
      evidence: { ...evidence, live: 0, exact: evidence.exact + evidence.live },
      modelCalls: { ...modelCalls, live: 0, replayed: modelCalls.replayed + modelCalls.live },
    },
    models: trial.models.map((use) => ({ ...use, liveUsage: { input: 0, cachedInput: 0, output: 0 } })),
  };
}

export interface Reproduction {
  /** How many trials were executed again, offline. */
  checked: number;
  /** One sentence for each that came out differently. */
  faults: string[];
}
