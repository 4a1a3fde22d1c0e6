import { check, init, record, replay } from 'samefacts';
import { expect, test } from 'vitest';
import { workspace } from '../support/workspace.ts';

test('the text starter runs with no keys, and its judge sees what exact match cannot', async () => {
  const folder = workspace();
  await init(folder.dir, { kind: 'text' });
  const scenario = folder.path('scenario.ts');
  await record(scenario);
  const { comparisons, configs, warnings } = await replay(scenario);
  expect(comparisons).toMatchObject([{ metric: 'correct', verdict: 'better', judge: { status: 'no-labels' } }]);
  expect([configs[1].scores.exact, configs[1].scores.correct, warnings]).toEqual([0, 1, []]);
  expect((await check(scenario)).gate.passed).toBe(true);
});

test.each([
  [{ kind: 'numeric' }, 'no starter for "numeric"'],
  [{ kind: 'text', template: 'forecaster' }, 'is for binary questions'],
])('init refuses %o', async (options, message) => {
  await expect(init(workspace().dir, options)).rejects.toThrow(message);
});
