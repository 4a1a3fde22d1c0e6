import { InputError } from '../domain/errors.ts';
import { chooseConfigs, loadScenario, type ScenarioSource } from '../scenario/load-scenario.ts';
import { redactFactors } from '../scenario/redact-factors.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import type { Subject } from './captured-trial.ts';

/** Loads the scenario, and refuses a configuration that one call in a service could not stand for. */
export async function loadSubject(
  source: ScenarioSource,
  options: { config?: string | undefined; recording?: string | undefined },
): Promise<Subject> {
  const scenario = await loadScenario(source, options.recording);
  const config = chooseConfigs(scenario, options.config === undefined ? [] : [options.config])[0] as ResolvedConfig;
  const { members, stages, evidence } = config.factors;
  if (!scenario.study.cumulative) {
    throw new InputError(`${scenario.place}: a study that a service adds to needs \`cumulative: true\`. Add that.`);
  }
  if (members > 1 || stages.length > 0 || evidence === 'none') {
    throw new InputError(
      `${scenario.place}: configs.${config.name}: a captured call is one trial with live evidence. Capture a configuration without members, stages or \`evidence: 'none'\`.`,
    );
  }
  // Capture only watches, so no guard has had a say and no search came from the pool.
  const served = { ...config.factors, guards: null, evidence: evidence === 'pool' ? evidence : 'exact' } as const;
  return { scenario, config, factors: redactFactors(served, scenario.inspector) };
}
