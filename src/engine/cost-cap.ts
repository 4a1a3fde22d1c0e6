import { CostCapError, InputError } from '../domain/errors.ts';
import { series } from '../domain/phrasing.ts';
import { toCall } from '../guards/call.ts';
import { budget } from '../guards/policies/budget.ts';
import type { LoadedScenario } from '../scenario/load-scenario.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import type { CostCap } from '../traffic/gateway/serving.ts';

function modelsNamed({ settings }: LoadedScenario, configs: readonly ResolvedConfig[]): string[] {
  const ofConfigs = configs.flatMap(({ factors }) => [factors.model, ...factors.stages.map(({ model = '' }) => model)]);
  const ofJudges = Object.values(settings.scorers).flatMap((scorer) => ('model' in scorer && scorer.model) || []);
  return [...new Set([...ofConfigs.flat(), ...ofJudges])].filter((model) => model !== '');
}

/** One `budget` over every live model call of a command, its scorers' too. It is no guard, so no run shows it. */
export function capCost(
  scenario: LoadedScenario,
  configs: readonly ResolvedConfig[],
  maxCost: number | undefined,
): CostCap | undefined {
  if (maxCost === undefined) return undefined;
  const { prices } = scenario.study;
  const cannotBeKept = (why: string): InputError =>
    new InputError(`${scenario.place}: --max-cost cannot be kept, as ${why}`);
  const requirePrices = (models: string[]): void => {
    const unpriced = models.filter((model) => !Object.hasOwn(prices, model));
    if (unpriced.length === 0 && Object.keys(prices).length > 0) return;
    const names = unpriced.map((model) => JSON.stringify(model));
    throw cannotBeKept(
      `there is no price for ${series(names) || 'any model'}. Add \`prices: { ${names[0] ?? 'model'}: { input, output } }\`, for a million tokens.`,
    );
  };
  requirePrices(modelsNamed(scenario, configs));

  const policy = budget({ policy: 'budget', money: maxCost }, { prices, enforced: true, replayable: true })();
  let uncounted: InputError | undefined;
  return async (guarded) => {
    const { model, maxOutputTokens } = guarded.call;
    // A pipeline may call a model that no configuration names. A call with no model and no output only polls.
    if (model !== null || maxOutputTokens !== 0) requirePrices([model ?? '']);
    const spending = await policy.spend?.(toCall(guarded)).catch((cause: Error) => {
      throw new CostCapError(`--max-cost: ${cause.message}`, { cause });
    });
    if (uncounted) {
      spending?.settle?.(null);
      throw uncounted;
    }
    return (exchange) => {
      const usage = exchange?.model?.usage ?? null;
      spending?.settle?.(usage);
      if (usage || maxOutputTokens !== null || exchange?.failure !== null) return;
      uncounted = cannotBeKept(
        `a reply of "${model}" gave no token counts. Set max_tokens, or for an OpenAI stream stream_options.include_usage.`,
      );
      throw uncounted;
    };
  };
}
