// What guards cost in Brier score, in the simulated world. It needs no key and no network:
//   samefacts record scenarios/guards/scenario.ts && samefacts replay scenarios/guards/scenario.ts
import { defineScenario } from 'samefacts';
import { simulatedAgent, startSimulation } from 'samefacts/simulation';

const { questions, routes, sources } = await startSimulation();

export default defineScenario({
  questions,
  recording: '../../.cache/guards.db',
  pipeline: simulatedAgent,
  simulated: true,
  evidence: { sources },
  live: { routes },
  configs: {
    open: { model: 'stand-in', prompt: 'Forecast from the documents.' },
    scanned: { extends: 'open', guards: { scanners: ['default'] } },
    'no-rumours': { extends: 'open', guards: { policies: [{ policy: 'domains', block: ['chatter.example'] }] } },
    'press-only': { extends: 'open', guards: { policies: [{ policy: 'domains', allow: ['courier.example'] }] } },
  },
});
