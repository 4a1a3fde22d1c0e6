import type { JsonObject } from './json.ts';
import type { VisibleQuestion } from './question.ts';

/** The part of a configuration that a pipeline may see. */
export interface VisibleConfig {
  /** Empty when the configuration names none. */
  model: string;
  /** The prompt's text; empty when the configuration has none. */
  prompt: string;
  // biome-ignore lint/suspicious/noExplicitAny: users hand these straight to their SDK's typed options
  params: Record<string, any>;
}

export interface PipelineInput {
  question: VisibleQuestion;
  config: VisibleConfig;
  /** Counts from 0. */
  member: number;
  /** Counts from 0. */
  repeat: number;
}

export interface Answer {
  probability: number;
  rationale?: string;
  /** From 0 to 1; read by the confidence-weighted rule. */
  confidence?: number;
  /** Anything else worth keeping, stored with the trial and read by diagnostics. */
  details?: JsonObject;
}

export interface Abstention {
  abstain: string;
  details?: JsonObject;
}

export type PipelineResult = number | Answer | Abstention;
export type Pipeline = (input: PipelineInput) => PipelineResult | Promise<PipelineResult>;

export interface StageInput {
  question: VisibleQuestion;
  /** The configuration's model and params, under what it sets for this stage. The prompt is the stage's own, or empty. */
  config: VisibleConfig;
  repeat: number;
  /** The members that gave a probability. */
  members: (Answer & { member: number })[];
  aggregate: number;
  /** What the stages before this one returned, in order. */
  earlier: (Answer & { stage: string })[];
  /** The last earlier stage's probability, or else the aggregate. */
  probability: number;
}

/** A step between aggregation and calibration, such as a debate. It returns the new probability. */
export type Stage = (input: StageInput) => PipelineResult | Promise<PipelineResult>;
