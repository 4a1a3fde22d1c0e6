import { expect, test } from 'vitest';
import { botRunCases, measure } from '../../bench/ranking/cases.mjs';
import { createRanker } from '../../src/evidence/ranking/ranker.ts';
import { chanceFor } from '../../src/simulation/chance.ts';
import { reference } from '../support/workspace.ts';

test('on held-out real pools, rewordings keep 95% of live quality and 9 aimed queries in 10 reach the top three', () => {
  const rows = measure(botRunCases(reference('bot-runs'), 1, chanceFor), createRanker);
  expect(rows).toHaveLength(9);
  for (const { kind, share } of rows) expect(share, kind).toBeGreaterThanOrEqual(kind.startsWith('aimed') ? 0.9 : 0.95);
});
