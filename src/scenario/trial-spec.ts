import type { JsonObject } from '../domain/json.ts';
import type { StageInput, VisibleConfig } from '../domain/pipeline.ts';
import type { Factors, Trial } from '../domain/run.ts';
import { credentialField, REDACTED } from '../evidence/credential-names.ts';
import type { Inspector } from '../evidence/inspector.ts';
import type { ResolvedConfig } from './resolve-configs.ts';

/** One call of the pipeline, or of a stage, for some question. */
export interface TrialSpec {
  config: ResolvedConfig;
  repeat: number;
  member: number;
  stage?: { name: string; input: Pick<StageInput, 'members' | 'aggregate' | 'earlier' | 'probability'> };
}

/** Gives a trial's result, by executing it or from the recording; or says why there is none to be had. */
export type TrialSource = (spec: TrialSpec) => Promise<Trial | { unavailable: string }>;

export function visibleConfig(
  { model, prompt, params, stages }: Factors,
  member: number,
  stage?: string,
): VisibleConfig {
  const own = Array.isArray(model) ? (model[member] ?? '') : model;
  if (stage === undefined) return { model: own, prompt, params };
  const settings = stages.find(({ name }) => name === stage);
  return { model: settings?.model ?? own, prompt: settings?.prompt ?? '', params: { ...params, ...settings?.params } };
}

/** Factors as a run may store them: a key that was passed in `params` is left out. */
export function redactFactors(factors: Factors, { rules, secrets }: Inspector): Factors {
  const hide = (name: string, value: unknown): unknown => {
    if (typeof value !== 'string' || credentialField(name, value, rules) !== 'certain') return value;
    secrets.learn([value]);
    return REDACTED;
  };
  const redact = (params: JsonObject): JsonObject => JSON.parse(JSON.stringify(params, hide));
  const stages = factors.stages.map((stage) => (stage.params ? { ...stage, params: redact(stage.params) } : stage));
  const named = { ...factors, params: redact(factors.params), stages };
  return secrets.scrubber.json(named);
}
