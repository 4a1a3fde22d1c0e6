import type { ChoiceAnswer, NumericAnswer, TextAnswer } from './answer.ts';
import type { JsonObject } from './json.ts';
import type { QuestionOf, ScenarioKind } from './question.ts';

/** The part of a configuration that a pipeline may see. */
export interface VisibleConfig {
  /** Empty when the configuration names none. */
  model: string;
  /** The prompt's text; empty when the configuration has none. */
  prompt: string;
  // biome-ignore lint/suspicious/noExplicitAny: users hand these straight to their SDK's typed options
  params: Record<string, any>;
}

export interface PipelineInput<Kind extends ScenarioKind = 'binary'> {
  question: QuestionOf<Kind>;
  config: VisibleConfig;
  /** Counts from 0. */
  member: number;
  /** Counts from 0. */
  repeat: number;
}

export interface AnswerNotes {
  rationale?: string;
  /** From 0 to 1; read by the confidence-weighted rule. */
  confidence?: number;
  /** Anything else worth keeping, stored with the trial and read by diagnostics. */
  details?: JsonObject;
}

/** For each kind: an answer once it has been read, the same as an object, and what else a pipeline may return. */
interface Forms {
  binary: { value: number; fields: { probability: number }; other: never };
  choice: { value: ChoiceAnswer; fields: ChoiceAnswer; other: { probabilities: Partial<Record<string, number>> } };
  numeric: {
    value: NumericAnswer;
    fields: NumericAnswer;
    other: { quantiles: Partial<Record<number, number | string | Date>> };
  };
  text: { value: string | TextAnswer; fields: TextAnswer; other: { answer: unknown } };
}
type Form<Kind extends ScenarioKind> = Forms[Kind extends 'mixed' ? keyof Forms : Kind];

/** An answer as an aggregation function is given it. */
export type AnswerOf<Kind extends ScenarioKind> = Form<Kind>['value'];

export type Answer<Kind extends ScenarioKind = 'binary'> = Form<Kind>['fields'] & AnswerNotes;

export interface Abstention {
  abstain: string;
  details?: JsonObject;
}

export type PipelineResult<Kind extends ScenarioKind = 'binary'> =
  AnswerOf<Kind> | Answer<Kind> | (Form<Kind>['other'] & AnswerNotes) | Abstention;

/** What a pipeline that runs its own ensemble returns. The members are aggregated as separate ones are. */
export type Ensemble<Kind extends ScenarioKind = 'binary'> = { members: PipelineResult<Kind>[] } & AnswerNotes;

export type Pipeline<Kind extends ScenarioKind = 'binary'> = (
  input: PipelineInput<Kind>,
) => PipelineResult<Kind> | Promise<PipelineResult<Kind>>;

export type EnsemblePipeline<Kind extends ScenarioKind = 'binary'> = (
  input: PipelineInput<Kind>,
) => Ensemble<Kind> | PipelineResult<Kind> | Promise<Ensemble<Kind> | PipelineResult<Kind>>;

/** The answer so far is spread in, as `probability`, `probabilities`, `cdf` or `answer`: the last stage's, or else the aggregate. */
export type PriorAnswers<Kind extends ScenarioKind> = Form<Kind>['fields'] & {
  /** The members that answered. */
  members: (Answer<Kind> & { member: number })[];
  aggregate: AnswerOf<Kind>;
  /** What the stages before this one returned, in order. */
  earlier: (Answer<Kind> & { stage: string })[];
};

export type StageInput<Kind extends ScenarioKind = 'binary'> = PriorAnswers<Kind> & {
  question: QuestionOf<Kind>;
  /** The configuration's model and params, under what it sets for this stage. The prompt is the stage's own, or empty. */
  config: VisibleConfig;
  repeat: number;
};

/** A step between aggregation and calibration, such as a debate. It returns the new answer. */
export type Stage<Kind extends ScenarioKind = 'binary'> = (
  input: StageInput<Kind>,
) => PipelineResult<Kind> | Promise<PipelineResult<Kind>>;
