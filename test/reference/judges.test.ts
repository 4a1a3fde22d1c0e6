import { readFileSync } from 'node:fs';
import { score } from 'samefacts';
import { expect, test } from 'vitest';
import { measureCorrection } from '../../bench/verdicts/labelling.mjs';
import { kappa } from '../../src/scoring/kappa.ts';
import { reference } from '../support/workspace.ts';

const read = (name) => readFileSync(reference(`nq-judges/${name}`), 'utf8');
const rows = read('answers.jsonl')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const expected = JSON.parse(read('expected.json'));
const JUDGES = ['gpt4', 'davinci', 'bem'];

test('kappa, over all rows and for each system', () => {
  const cases = expected.kappa.filter(({ scope }) => scope !== 'distinct_answers');
  expect(cases).toHaveLength(27);
  for (const { judge, scope, kappa: value } of cases) {
    const pairs = rows
      .filter(({ system }) => [system, 'all_rows'].includes(scope))
      .map(({ accepted }) => [accepted[judge], accepted.human]);
    expect(kappa(pairs.filter((pair) => !pair.includes(null)))).toBeCloseTo(value, 12);
  }
});

test.each(JUDGES)("%s, corrected by a third of the labels, covers people's difference and is no wider", (judge) => {
  const { covered, width } = measureCorrection(rows, judge, 12);
  expect(covered).toBeGreaterThanOrEqual(0.93);
  expect(width).toBeLessThanOrEqual(1);
});

test("`score` gives people's published differences, and a judge's kappa against labels", async () => {
  const table = (rater, more = (_row) => ({})) =>
    rows.map((row) => ({ question_id: row.question_id, config: row.system, score: row.accepted[rater], ...more(row) }));
  const { comparisons } = await score(table('human'), { onFailure: 'worst' });
  expect(comparisons).toHaveLength(7);
  for (const { baseline, candidate, difference, standardError } of comparisons) {
    const pair = expected.pairs.find(
      ({ a, b, measure, nulls }) => a === baseline && b === candidate && measure === 'human' && nulls === 'null_as_0',
    );
    expect([difference, standardError]).toEqual([expect.closeTo(-pair.difference, 12), expect.closeTo(pair.se, 12)]);
  }
  const { scorers } = await score(
    table('gpt4', (row) => ({ label: row.accepted.human })),
    { onFailure: 'worst' },
  );
  expect(scorers[0].kappa).toBeCloseTo(expected.kappa[0].kappa, 12);
});
