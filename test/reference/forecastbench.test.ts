import { readFileSync } from 'node:fs';
import { record, resolve } from 'samefacts';
import { expect, test } from 'vitest';
import { reference, workspace } from '../support/workspace.ts';

const path = (name) => reference(`forecastbench/${name}.json`);
const expected = JSON.parse(readFileSync(path('expected'), 'utf8'));

test('a question set and its resolutions are read as published', async () => {
  const recording = workspace().path('bench.db');
  const seen = new Map();
  const pipeline = ({ question }) => seen.set(question.id, question) && 0.5;
  await record({ questions: path('2026-02-01-llm'), recording, pipeline, configs: { a: {} }, allowSilentTrials: true });
  const questions = [...seen.values()];
  expect(questions).toHaveLength(15 + 14 * 8 + 7);
  expect(new Set(questions.map(({ asOf }) => asOf))).toEqual(new Set([expected.forecast_due_date]));
  expect(new Set(questions.map(({ id, cluster }) => cluster ?? id)).size).toBe(expected.counts.questions);
  expect(JSON.stringify(questions)).not.toMatch(/\{\w+_date\}|"N\/A"/);
  expect(seen.get('yfinance/HD/2026-03-03').text).toMatch(/on 2026-03-03 be higher than .* on 2026-02-01/);

  const { changes, unknown } = await resolve(recording, path('2026-02-01_resolution_set'));
  expect(unknown).toEqual([]);
  expect(changes).toHaveLength(expected.counts.resolved);
  const outcomes = new Map(changes.map(({ question, to }) => [question, to]));
  for (const { source, id, resolution_date, resolved, resolved_to } of expected.resolutions) {
    const name = seen.has(`${source}/${id}`) ? `${source}/${id}` : `${source}/${id}/${resolution_date}`;
    expect(outcomes.get(name)).toBe(resolved ? resolved_to : undefined);
  }
});
