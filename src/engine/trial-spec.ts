import type { PriorAnswers } from '../domain/pipeline.ts';
import type { Trial } from '../domain/trial.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';

/** One call of the pipeline, or of a stage, for some question. */
export interface TrialSpec {
  config: ResolvedConfig;
  repeat: number;
  member: number;
  stage?: { name: string; input: PriorAnswers<'mixed'> };
}

/** Gives a trial's result, by executing it or from the recording; or says why there is none to be had. */
export type TrialSource = (spec: TrialSpec) => Promise<Trial | { unavailable: string }>;
