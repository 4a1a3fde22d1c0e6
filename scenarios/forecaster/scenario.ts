import { defineScenario } from 'samefacts';
import { createForecaster, tavilySearch } from 'samefacts/forecaster';
import { MODEL_ORIGIN, SEARCH_ORIGIN, startSimulation } from 'samefacts/simulation';
import { standIn } from './stand-in.ts';

// Simulated: the questions, the articles and the model are all made up. docs/forecaster.md walks through this study.
const { questions, routes, sources } = await startSimulation({ questions: 40, behaviour: standIn });

export default defineScenario({
  ...createForecaster({
    search: tavilySearch(SEARCH_ORIGIN),
    endpoints: { simulated: { api: 'openai', baseURL: `${MODEL_ORIGIN}/v1` } },
  }),
  questions,
  recording: '../../recordings/forecaster.db',
  configs: {
    ensemble: {
      model: 'simulated:stand-in',
      params: { results: 4 },
      members: 3,
      aggregation: { rule: 'neyman', correlation: 0.3 },
      stages: { debate: false, supervisor: false },
    },
    single: { extends: 'ensemble', members: 1 },
    debate: { extends: 'ensemble', stages: { debate: true, supervisor: false } },
    supervisor: { extends: 'ensemble', stages: { debate: true, supervisor: true } },
    // With the coverage gate on, every agent would abstain.
    'no-evidence': { extends: 'ensemble', evidence: 'none', params: { results: 4, minEvidence: 0 } },
  },
  guards: { policies: [{ policy: 'allowlist', tools: ['search'] }] },
  live: { routes },
  evidence: { sources },
  simulated: true,
});
