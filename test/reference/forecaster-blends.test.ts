import { readFileSync } from 'node:fs';
import { aggregate } from 'samefacts/scoring';
import { expect, test } from 'vitest';
import { scripted } from '../forecaster/servers.ts';
import { reference } from '../support/workspace.ts';

const traces = JSON.parse(readFileSync(reference('book-panel/expected.json'), 'utf8')).pipeline_traces;
const neyman = (probabilities) => aggregate({ rule: 'neyman', correlation: 0.3 }, probabilities);

test.each(traces)('the aggregate of $trace', ({ agent_probs, aggregate: { value, printed } }) => {
  expect(neyman(agent_probs)).toBeCloseTo(value, 12);
  expect(Number(neyman(agent_probs).toFixed(4))).toBe(printed);
});

test.each(traces.filter(({ final }) => final))('the debate and the supervisor of $trace', async (trace) => {
  async function blendsFrom(start) {
    const { debate, supervise } = await scripted(
      [
        { argument: 'For.', probability: trace.bull },
        { argument: 'Against.', probability: trace.bear },
        { queries: [] },
        { probability: trace.supervisor_p, confidence: trace.supervisor_confidence, rationale: 'Checked.' },
      ].map((reply) => JSON.stringify(reply)),
    );
    const debated = (await debate({ params: { rounds: 1 } }, start)).probability;
    return [debated, (await supervise({}, debated)).probability];
  }
  // The book rounds the aggregate before it blends. From its rounded figure we match in full; from ours, to its digits.
  const exact = [trace.post_debate.value, trace.final.value].map((value) => expect.closeTo(value, 12));
  expect(await blendsFrom(trace.aggregate.printed)).toEqual(exact);
  const [, final] = await blendsFrom(neyman(trace.agent_probs));
  expect(Number(final.toFixed(4))).toBe(trace.final.printed);
});
