import type { AnswerValue } from './answer.ts';
import type { Judgement } from './scorer.ts';
import type { Factors, Study } from './study.ts';
import type { Problem, ResultStatus, Trial } from './trial.ts';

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

/** The order in which a run holds its forecasts, which is SQLite's. */
export const byPlace = (a: Forecast, b: Forecast): number =>
  Buffer.compare(Buffer.from(a.question), Buffer.from(b.question)) || a.repeat - b.repeat;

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

export function isEarlierVersion({ config, versionOf = config }: Pick<Run, 'config' | 'versionOf'>): boolean {
  return versionOf !== config;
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
