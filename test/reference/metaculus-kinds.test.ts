import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { score } from '../../src/commands/score.ts';
import { reference } from '../support/workspace.ts';

const path = (name) => reference(`metaculus-kinds/${name}`);
const expected = JSON.parse(readFileSync(path('expected.json'), 'utf8'));
const forecasts = readFileSync(path('forecasts.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
const scored = (metric) => score(path('forecasts.jsonl'), { questions: path('questions.jsonl'), metric });

test.each([
  ['baseline', 655, (at) => forecasts[at].published.baseline],
  ['peer', 655, (at) => forecasts[at].published.peer],
  ['log', 655, (at) => expected.rows[at].neg_log],
  ['brier', expected.rows.filter(({ kind }) => kind !== 'numeric').length, (at) => expected.rows[at].brier],
  ['crps', expected.rows.filter(({ kind }) => kind === 'numeric').length, (at) => expected.rows[at].crps],
])('each %s score of %i is within 1e-9 of the reference', async (metric, count, figureAt) => {
  const { rows, configs } = await scored(metric);
  const ours = forecasts.map(
    ({ question_id, config }) =>
      rows.find((row) => row.question === question_id).forecasts.find((one) => one.config === config).score,
  );
  expect(ours.filter((value) => value !== null)).toHaveLength(count);
  expect(ours).toEqual(forecasts.map((_, at) => (figureAt(at) === undefined ? null : expect.closeTo(figureAt(at), 9))));
  for (const { name, scores } of configs) {
    const own = forecasts.flatMap(({ config }, at) => (config === name ? (figureAt(at) ?? []) : []));
    expect(scores[metric]).toBeCloseTo(own.reduce((a, b) => a + b) / own.length, 9);
  }
});
