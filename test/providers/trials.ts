import { record, replay } from '../../src/index.ts';
import { workspace } from '../support/workspace.ts';

/** A one-question scenario whose pipeline is `ask(params)`. `seen` holds what that last gave for each configuration. */
export function trials(ask, settings = {}) {
  const recording = workspace().path('r.db');
  const seen = {};
  const scenario = (configs) => ({
    questions: [{ id: 'q1', text: 'Will the bank cut?', outcome: 1 }],
    recording,
    ...settings,
    configs: Object.fromEntries(
      Object.entries(configs).map(([label, { evidence, ...params }]) => [
        label,
        { evidence, params: { label, ...params } },
      ]),
    ),
    async pipeline({ config: { params } }) {
      seen[params.label] = await ask(params).catch((thrown) => ({ thrown: thrown.message ?? thrown }));
      return 0.5;
    },
  });
  return {
    recording,
    seen,
    record: (configs) => record(scenario(configs)),
    replay: (configs) => replay(scenario(configs), { offline: true }),
  };
}

export const servedTo = (report, name) => report.configs.find((config) => config.name === name).evidence;
