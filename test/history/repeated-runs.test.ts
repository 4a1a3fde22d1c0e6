import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compare } from '../../src/commands/compare.ts';
import { record } from '../../src/commands/record.ts';
import { replay } from '../../src/commands/replay.ts';
import { sha256 } from '../../src/domain/hash.ts';
import { QUESTIONS, recordedStudy } from '../support/gated-study.ts';
import { judgedStudy } from '../support/judged-study.ts';

const CONFIGS = { plain: { model: 'small', prompt: 'plain' }, careful: { model: 'small', prompt: 'careful' } };

async function changes(recording, work) {
  const before = sha256(readFileSync(recording));
  await work();
  return sha256(readFileSync(recording)) !== before;
}

test("a replay that changes nothing leaves the file's bytes alone, and reports the stored runs at no cost", async () => {
  const { scenario, recording } = await recordedStudy(CONFIGS);
  const first = await replay(scenario());
  let second = first;
  expect(await changes(recording, async () => (second = await replay(scenario())))).toBe(false);
  expect(second.comparisons).toEqual(first.comparisons);
  expect(second.configs.map(({ run }) => run)).toEqual(first.configs.map(({ run }) => run));
  expect([first, second].map(({ configs }) => configs[1].modelCalls.live)).toEqual([20, 0]);
  for (const options of [{ offline: true }, { stored: true }, { configs: ['careful'] }])
    expect(await changes(recording, () => replay(scenario(), options))).toBe(false);
});

test('whatever a later command could tell apart is stored, and so is its undoing', async () => {
  const { scenario, recording } = await recordedStudy(CONFIGS);
  await replay(scenario());
  const { pipeline } = scenario();
  const edits = [
    [{ gate: { margin: 0.2 } }],
    [{ configs: { ...CONFIGS, careful: { ...CONFIGS.careful, aggregation: 'median' } } }],
    [{ questions: QUESTIONS.map((one) => ({ ...one, outcome: 1 })) }],
    [{ pipeline: async (input) => ({ probability: await pipeline(input), rationale: 'Because.' }) }],
    [{}, { evidence: 'ranked' }],
    [{}, { fresh: true }, false],
  ];
  for (const [edit, options, isUndone = true] of edits) {
    expect(await changes(recording, () => replay(scenario(edit), options))).toBe(true);
    expect(await changes(recording, () => replay(scenario()))).toBe(isUndone);
    expect(await changes(recording, () => replay(scenario()))).toBe(false);
  }
});

test('a judge that repeats itself writes nothing, and a changed scorer does', async () => {
  const { scenario, recording, judge } = await judgedStudy();
  const scorers = (score) => ({ scorers: { correct: judge(), length: ({ answer }) => score(answer) } });
  const byLength = scenario(scorers((answer) => answer.length));
  await record(byLength);
  await replay(byLength);
  expect(await changes(recording, () => replay(byLength))).toBe(false);
  await replay(scenario(scorers(() => 1)), { configs: ['plain'] });
  expect((await compare(recording)).configs.map(({ scores }) => scores.length)).toEqual([1, 1]);
});
