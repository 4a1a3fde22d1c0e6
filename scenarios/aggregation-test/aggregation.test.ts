// A regression test for an aggregation rule: npx vitest run scenarios/aggregation-test
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { check, defineScenario, record } from 'samefacts';
import { simulatedAgent, startSimulation } from 'samefacts/simulation';
import { withEvidence } from 'samefacts/vitest';
import { afterAll, beforeAll, expect, test } from 'vitest';

/** The rule under test: a mean that leaves out the highest and the lowest member. */
function trimmed(probabilities: number[]): number {
  const kept = probabilities.toSorted((a, b) => a - b).slice(1, -1);
  return kept.reduce((sum, probability) => sum + probability, 0) / kept.length;
}

const folder = mkdtempSync(join(tmpdir(), 'aggregation-'));
const simulation = await startSimulation();
const config = { model: 'small', prompt: 'Weigh each source by its reliability.', params: {} };
const scenario = defineScenario({
  questions: simulation.questions,
  recording: join(folder, 'ensemble.db'),
  pipeline: simulatedAgent,
  configs: {
    mean: { ...config, members: 4 },
    trimmed: { extends: 'mean', aggregation: trimmed },
    broken: { extends: 'mean', aggregation: (probabilities) => 1 - trimmed(probabilities) },
  },
  evidence: { sources: simulation.sources },
  live: { routes: simulation.routes },
  simulated: true,
});

// This example records a simulated world first. In your own project, record once and commit the file.
beforeAll(() => record(scenario).finally(simulation.stop), 120_000);
afterAll(() => rmSync(folder, { recursive: true }));

test('trimming the ensemble does no harm', async () => {
  // `stored` aggregates the recorded members again: no pipeline runs, and nothing is written.
  expect(await check(scenario, { stored: true })).toBeNoWorseThanBaseline({ candidate: 'trimmed' });
});

test('a broken rule is caught, with its interval', async () => {
  const report = await check(scenario, { stored: true });
  expect(() => expect(report).toBeNoWorseThanBaseline({ candidate: 'broken' })).toThrow(/is worse.*95% interval \+/s);
});

test('the agent still reads its evidence', async () => {
  const [{ id }] = simulation.questions;
  const { probability } = await withEvidence(scenario, id, (question) =>
    simulatedAgent({ question, config, member: 0, repeat: 0 }),
  );
  expect(probability).toBeGreaterThan(0);
  expect(probability).toBeLessThan(1);
});
