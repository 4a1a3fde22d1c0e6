// Sequences of edits and commands that can end in a plausible wrong score. Each test asserts the right one.
import { copyFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import {
  accept,
  check,
  compare,
  exportTraffic,
  importTraffic,
  listRuns,
  merge,
  prune,
  record,
  replay,
} from '../../src/index.ts';
import { editableStudy, questionsOf, UNEDITED } from '../support/editable-study.ts';

const BASE = { configs: ['base'] };
const QUESTIONS = [false, true].flatMap((negated) => questionsOf({ ...UNEDITED, negated }));

/** The model gives the true outcome the probability `skill.now`, so the Brier score is (1 - skill.now)². */
async function recordedStudy() {
  const skill = { now: 0.8 };
  const study = await editableStudy((asked) =>
    QUESTIONS.find(({ text }) => text === asked).outcome ? skill.now : 1 - skill.now,
  );
  onTestFinished(study.stop);
  expectBrier(await record(study.scenario), 0.04);
  return { ...study, skill };
}

const expectBrier = ({ configs }, brier) =>
  expect(configs[0]).toMatchObject({ name: 'base', valid: true, brier: expect.closeTo(brier, 12) });
const codesOf = ({ configs }) => configs[0].findings?.map(({ code }) => code);
const exitOf = async (scenario, options = BASE) => (await check(scenario, options)).gate.exitCode;

test.each([
  ['a function below the default export', { invertedBelow: true }],
  ['an imported helper', { helper: 'inverted' }],
])('after %s is broken, replayed and restored, accept takes the restored code', async (_, broken) => {
  const { scenario, save } = await recordedStudy();
  save(broken);
  expectBrier(await replay(scenario, BASE), 0.64);
  save();
  const acceptance = await accept(scenario, BASE);
  expectBrier(await compare(scenario), 0.04);
  expect(acceptance.trusted).toBe(true);
  expect(await exitOf(scenario)).toBe(0);
  save(broken);
  expect(await exitOf(scenario)).toBe(1);
});

test('a comment does not make accept refuse', async () => {
  const { scenario, save } = await recordedStudy();
  save({ comments: 1 });
  expect((await accept(scenario, BASE)).trusted).toBe(true);
  const compared = await compare(scenario);
  expectBrier(compared, 0.04);
  expect(codesOf(compared)).toEqual([]);
  expect(await exitOf(scenario)).toBe(0);
});

test('forecasts of the old wording are never scored against the outcomes of the new', async () => {
  const { scenario, recording, save } = await recordedStudy();
  save({ negated: true });
  const expectNoScore = async (source) =>
    expect(await compare(source)).toMatchObject({ trusted: false, configs: [{ valid: false, brier: null }] });
  await expectNoScore(scenario);
  expect(codesOf(await compare(scenario))).toContain('question-changed');

  expect((await accept(scenario, BASE)).trusted).toBe(false);
  await expectNoScore(scenario);
  // Alone, the recording may know the old questions or the new, but must not mix them.
  expect([null, expect.closeTo(0.04, 12)]).toContainEqual((await compare(recording)).configs[0].brier);

  expectBrier(await replay(scenario, BASE), 0.04);
  expectBrier(await compare(scenario), 0.04);
});

test('merging a recording into its pruned copy leaves the latest run the latest', async () => {
  const { scenario, recording, path, skill } = await recordedStudy();
  for (skill.now of [0.7, 0.6]) await replay(scenario, { ...BASE, fresh: true });
  const small = path('small.db');
  await prune(recording, { into: small });
  expectBrier(await compare(small), 0.16);
  expect((await merge([recording], { into: small })).added.runs).toBe(1);
  expectBrier(await compare(small), 0.16);
  expectBrier(await compare(scenario, { recording: small }), 0.16);
  expectBrier(await replay(scenario, { ...BASE, recording: small, stored: true }), 0.16);
});

test.each(['jsonl', 'har'])('the generation of samples travels through an export as %s', async (format) => {
  const { scenario, recording, path, skill, model } = await recordedStudy();
  skill.now = 0.7;
  expectBrier(await replay(scenario, { ...BASE, fresh: true }), 0.09);
  const [output, copy] = [path(`all.${format}`), path('copy.db')];
  await exportTraffic(recording, { output, format, modelCalls: true });
  await importTraffic([output], { into: copy, scenario });
  expectBrier(await replay(scenario, { ...BASE, recording: copy, offline: true }), 0.09);

  skill.now = 0.6;
  const callsBefore = model.requests.length;
  expectBrier(await replay(scenario, { ...BASE, recording: copy, fresh: true }), 0.16);
  expect(model.requests.length - callsBefore).toBe(8);
});

test('the merged shards of a replay in another evidence mode are not accepted', async () => {
  const { scenario, recording, path, skill } = await recordedStudy();
  const shards = [path('1.db'), path('2.db')];
  skill.now = 0.6;
  for (const [at, shard] of shards.entries()) {
    copyFileSync(recording, shard);
    await replay(scenario, { evidence: 'fixed', shard: `${at + 1}/2`, recording: shard });
  }
  await merge(shards, { into: recording });

  skill.now = 0.7;
  await replay(scenario, { configs: ['other'], fresh: true });
  const { gate, configs } = await check(scenario, { configs: ['other'] });
  expect(configs[0].brier).toBeCloseTo(0.09, 12);
  expect(gate.exitCode).toBe(0);
  const accepted = (await listRuns(recording)).runs.filter((run) => run.accepted);
  expect(accepted.map(({ factors }) => factors.evidence)).toEqual(['pool', 'pool']);
});

test.each([
  ['check', check],
  ['replay', replay],
])('%s --stored says that the code has changed since its trials', async (_, command) => {
  const { scenario, save } = await recordedStudy();
  save({ helper: 'reading' });
  const report = await command(scenario, { ...BASE, stored: true });
  expectBrier(report, 0.04);
  expect(report.warnings).toContainEqual(expect.stringMatching(/code/));
  expect(codesOf(report)).toEqual(['code-changed']);
});

test.each([
  ['check', check],
  ['replay', replay],
])('%s --stored gives no score once a replay has shown that the pipeline misses', async (_, command) => {
  const { scenario, save } = await recordedStudy();
  save({ helper: 'reading' });
  expect((await replay(scenario, BASE)).trusted).toBe(false);
  const report = await command(scenario, { ...BASE, stored: true });
  expect(report).toMatchObject({ trusted: false, configs: [{ valid: false, brier: null }] });
  expect(report.configs[0].reasons.join()).toContain('/page/q0');

  save();
  expectBrier(await command(scenario, { ...BASE, stored: true }), 0.04);
});
