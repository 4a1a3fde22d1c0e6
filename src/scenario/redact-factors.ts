import type { JsonObject } from '../domain/json.ts';
import type { Factors } from '../domain/study.ts';
import { credentialField, REDACTED } from '../evidence/credential-names.ts';
import type { Inspector } from '../evidence/inspector.ts';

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
