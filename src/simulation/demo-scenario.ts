import type { Pipeline } from '../domain/pipeline.ts';
import { simulatedAgent } from './agent.ts';
import { type Simulation, type SimulationOptions, startSimulation } from './simulation.ts';

interface DemoConfig {
  extends?: string;
  model?: string;
  prompt?: string;
  members?: number;
  aggregation?: 'mean' | 'geometric-odds';
}

interface DemoScenario extends Pick<Simulation, 'questions'> {
  pipeline: Pipeline;
  configs: Record<'baseline' | 'careful' | 'reworded' | 'geometric', DemoConfig>;
  live: Pick<Simulation, 'routes'>;
  evidence: Pick<Simulation, 'sources'>;
  simulated: true;
}

/** A world in which the careful prompt gains about what it gains on average: see docs/simulation.md. */
const DEMO_SEED = 6;
const PLAIN = 'You are a forecaster. Read the reports and estimate how likely the event is.';

/** Starts the simulated world of `samefacts demo`, and gives its scenario, all but the recording's path. */
export async function startDemo(
  options: SimulationOptions = {},
): Promise<{ simulation: Simulation; scenario: DemoScenario }> {
  const simulation = await startSimulation({ seed: DEMO_SEED, ...options });
  const scenario: DemoScenario = {
    questions: simulation.questions,
    pipeline: simulatedAgent,
    configs: {
      baseline: { model: 'stand-in', prompt: PLAIN, members: 2, aggregation: 'mean' },
      // A true effect: told this, the stand-in stops believing rumours.
      careful: { extends: 'baseline', prompt: `${PLAIN} Weigh each report by how reliable its source is.` },
      // No true effect: other queries and other noise, from the same reader.
      reworded: {
        extends: 'baseline',
        prompt: 'You forecast events. Study the reports, then give the chance of this one.',
      },
      // No new trial: the baseline's answers, combined another way.
      geometric: { extends: 'baseline', aggregation: 'geometric-odds' },
    },
    live: { routes: simulation.routes },
    evidence: { sources: simulation.sources },
    simulated: true,
  };
  return { simulation, scenario };
}
