import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { score } from '../../src/commands/score.ts';
import { workspace } from '../support/workspace.ts';

const rowsOf = (config, right, from = 0, to = 40) =>
  Array.from({ length: to - from }, (_, offset) => {
    const i = from + offset;
    return {
      question_id: `q${i}`,
      config,
      probability: Math.abs(1 - (i % 2) - right(i)),
      outcome: i % 2,
      topic: i < 20 ? 'rates' : 'sport',
    };
  });
const csv = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].join('\n');
const varied = (i) => (i % 5 === 0 ? 0.3 : 0.6 + (i % 7) / 30);
const TABLE = [...rowsOf('old', () => 0.6), ...rowsOf('new', (i) => 0.7 + (i % 3) / 10)];

test('the command prints the contract, splits by a column and writes a report', async () => {
  const { run, path } = workspace({ 'f.csv': csv(TABLE) });
  const result = await run(['score', 'f.csv', '--json', '--by', 'topic', '--margin', '0.02', '--output', 'r.md']);
  expect(result.code).toBe(0);
  expect(result.json()).toMatchObject({
    schemaVersion: 1,
    configs: [{ name: 'old', questions: 40, failed: 0, brier: expect.closeTo(0.16, 12) }, { name: 'new' }],
    comparisons: [{ baseline: 'old', candidate: 'new', metric: 'brier', margin: 0.02, changed: [], verdict: 'better' }],
    splits: [{ value: 'rates' }, { value: 'sport' }],
  });
  expect(result.json().configs[0]).not.toHaveProperty('evidence');
  expect(readFileSync(path('r.md'), 'utf8')).toContain('new is better than old');
});

test('configurations that cover different questions are compared on the shared ones, and it says so', async () => {
  const { configs, comparisons } = await score([
    ...rowsOf('a', (i) => (i < 10 ? 0 : 0.6), 0, 30),
    ...rowsOf('b', () => 0.8, 10, 40),
  ]);
  expect(configs.map(({ questions }) => questions)).toEqual([30, 30]);
  expect(comparisons[0]).toMatchObject({ questions: 20, difference: expect.closeTo(-0.12, 12) });
  expect(comparisons[0].warnings[0]).toMatch(/20 shared/);
});

test('with none shared, the comparison is invalid: exit 3', async () => {
  const { run } = workspace({ 'f.csv': csv([...rowsOf('a', varied, 0, 20), ...rowsOf('b', varied, 20, 40)]) });
  expect(await run(['score', 'f.csv'])).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/no question in common/),
  });
});

test('the order of the rows changes no digit', async () => {
  const [forwards, backwards] = [await score(TABLE), await score(TABLE.toReversed(), { baseline: 'old' })];
  expect([backwards.configs, backwards.comparisons]).toEqual([forwards.configs, forwards.comparisons]);
});

test('a calibration adds a copy of each configuration, with its fit', async () => {
  const { configs, comparisons } = await score(rowsOf('a', varied), { calibration: 'exponent' });
  expect(configs[1]).toMatchObject({
    name: 'a+exponent',
    calibration: { validation: 'leave-one-out', fixed: { method: 'exponent' } },
  });
  expect(comparisons[0].changed).toEqual(['calibration']);
});

test('a mistyped option is answered with the nearest', async () => {
  await expect(score(TABLE, { metric: 'lgo' })).rejects.toThrow(/Did you mean "log"/);
  await expect(score(TABLE, { baseline: 'nwe' })).rejects.toThrow(/Did you mean "new"/);
});
