import { expect, test } from 'vitest';
import { exampleRunner, scoresOf } from './example-runner.ts';

test('split by type, routing gains on numbers alone, as planted', async () => {
  const run = exampleRunner('routing');
  await run(['record']);
  const report = await run(['replay', '--by', 'type']);
  expect(report.simulated).toBe(true);
  expect(scoresOf(report, 'exact')).toEqual({ unrouted: 49 / 64, routed: 61 / 64 });
  expect(
    report.splits.map(({ value, comparisons: [{ difference, verdict }] }) => [value, difference, verdict]),
  ).toEqual([
    ['fact/geography', -1 / 16, 'inconclusive'],
    ['fact/history', -2 / 16, 'inconclusive'],
    ['number/arithmetic', 7 / 16, 'better'],
    ['number/units', 8 / 16, 'better'],
  ]);
});
