// What a user changes between two commands must never be scored, accepted or blamed as something else.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { accept } from '../../src/commands/accept.ts';
import { check } from '../../src/commands/check.ts';
import { compare } from '../../src/commands/compare.ts';
import { merge } from '../../src/commands/merge.ts';
import { prune } from '../../src/commands/prune.ts';
import { record } from '../../src/commands/record.ts';
import { replay } from '../../src/commands/replay.ts';
import { codeHint } from '../../src/scenario/code-hint.ts';
import { QUESTIONS, recordedStudy } from '../support/gated-study.ts';
import { ROOT, workspace } from '../support/workspace.ts';

const base = { model: 'big', prompt: 'careful', members: 2 };
const median = { extends: 'base', aggregation: 'median' };
const scaled = (k) => ({ base: { ...base, aggregation: ([p]) => 0.5 + k * (p - 0.5) } });
const inverted = (pipeline) => async (input) => 1 - (await pipeline(input));
const brierOf = async (source) => (await compare(source)).configs[0].brier;

test.each([false, true])("accept passes over an undone change to a rule's constant (stored: %s)", async (stored) => {
  const { scenario } = await recordedStudy(scaled(1));
  await replay(scenario({ configs: scaled(-1) }), { stored });
  expect((await accept(scenario())).trusted).toBe(true);
  expect(await brierOf(scenario())).toBeCloseTo(0.01, 12);
  expect((await check(scenario({ configs: scaled(-0.5) }))).gate.exitCode).toBe(1);
  expect((await accept(scenario({ configs: scaled(-1) }))).configs).toMatchObject([{ status: 'accepted' }]);
});

test('an undone change to the pipeline is not accepted, re-aggregated or compared without a word', async () => {
  const { scenario } = await recordedStudy({ base });
  await replay(scenario({ pipeline: inverted(scenario().pipeline) }));
  expect((await compare(scenario())).warnings).toEqual([expect.stringContaining("pipeline's code has changed")]);
  expect(await check(scenario(), { stored: true })).toMatchObject({ gate: { exitCode: 0 }, warnings: [] });

  const unrun = scenario({ pipeline: () => 0.5 });
  expect(await replay(unrun, { stored: true })).toMatchObject({
    configs: [{ brier: expect.closeTo(0.01, 12) }],
    warnings: [expect.stringContaining("pipeline's code has changed")],
  });
  expect((await accept(unrun, { stored: true })).configs).toMatchObject([{ status: 'accepted', acceptedRun: 3 }]);
  expect((await accept(scenario())).configs).toMatchObject([{ status: 'unchanged', acceptedRun: 3 }]);
});

test('--stored follows a change to the pipeline once it has been replayed', async () => {
  const { scenario } = await recordedStudy({ base });
  const edited = scenario({ pipeline: inverted(scenario().pipeline) });
  await replay(edited);
  expect((await check(edited, { stored: true })).gate.exitCode).toBe(1);
});

test('samples or repeats that only one side has are named', async () => {
  const { scenario } = await recordedStudy({ base, median });
  const warnings = async (source) => (await compare(source)).comparisons[0].warnings.join();
  await replay(scenario());
  expect(await warnings(scenario())).not.toContain('sampling noise');
  await replay(scenario(), { configs: ['base'], fresh: true });
  expect(await warnings(scenario())).toContain('Only one of base and median was sampled again');
  await replay(scenario({ repeats: 3 }), { configs: ['median'] });
  expect(await warnings(scenario({ repeats: 3 }))).toContain('base has 1 repeat and median has 3');
  expect((await compare(scenario({ repeats: 3 }))).warnings).toEqual([
    expect.stringContaining('"base" differs from the scenario in repeats'),
  ]);
});

test('a question that was never recorded leads to `record`', async () => {
  const { scenario } = await recordedStudy({ base });
  const wider = scenario({ questions: [...QUESTIONS, { id: 'q99', text: 'Will it?', outcome: 1 }] });
  expect((await compare(wider)).warnings).toEqual([expect.stringMatching(/covers 1 question .*q99.*samefacts record/)]);
  for (const stored of [false, true]) {
    const [{ message }] = (await check(wider, { stored })).gate.checks;
    expect(message).toContain('`samefacts record`');
    expect(message).not.toMatch(/model request|onFailure/);
  }
});

test('a recording alone names the configurations that its last scenario left out', async () => {
  const { scenario, recording } = await recordedStudy({ base, median });
  await replay(scenario());
  expect((await compare(recording)).warnings).toEqual([]);
  await replay(scenario({ configs: { base, plain: { ...base, prompt: 'plain' } } }));
  expect((await compare(recording)).warnings).toEqual([expect.stringContaining('also has runs of median')]);
});

/** Two configurations of a pipeline in files, which asks for nothing. */
function studyIn(folder, pipeline) {
  const settings = { questions: QUESTIONS.slice(0, 2), recording: 'r.db', pipeline, allowSilentTrials: true };
  return folder.write('study.json', JSON.stringify({ ...settings, configs: { base: {}, median } }));
}

test('a JSON file that the pipeline imports is part of its code', async () => {
  const folder = workspace();
  folder.write('weights.json', '{ "p": 0.7 }');
  folder.write('agent.ts', "import weights from './weights.json';\nexport default () => weights.p;");
  const study = studyIn(folder, 'agent.ts');
  await record(study);
  folder.write('weights.json', '{ "p": 0.2 }');
  await replay(study, { configs: ['median'] });
  expect((await compare(study)).comparisons[0].changed).toEqual(['aggregation', 'code']);
});

test("a command's script is part of its code, and the log that it writes is not", async () => {
  const folder = workspace();
  const script = (p) => `import fs from 'node:fs'; fs.appendFileSync(process.argv[2], 'x'); console.log(${p});`;
  folder.write('bot.mjs', script(0.7));
  const study = studyIn(folder, { command: [process.execPath, 'bot.mjs', 'calls.log'] });
  await record(study);
  expect((await compare(study, { configs: ['base'] })).configs[0].findings).toEqual([]);
  folder.write('bot.mjs', script(0.2));
  expect((await compare(study, { configs: ['base'] })).configs[0].findings).toMatchObject([{ code: 'code-changed' }]);
});

test('no next step adds a run to a recording that was named without its scenario', async () => {
  const commands = async (path) =>
    (await compare(join(ROOT, path), { configs: ['baseline'] })).next.map(({ command }) => command.split(' ')[1]);
  expect(await commands('scenarios/demo/scenario.ts')).toEqual(['replay', 'compare']);
  expect(await commands('recordings/demo.db')).toEqual(['compare']);
});

test('an imported rule belongs to the aggregation, and imported questions to no factor', async () => {
  const folder = workspace();
  const rule = (k) => folder.write('rule.ts', `const k = ${k};\nexport const rule = ([p]) => 0.5 + k * (p - 0.5);`);
  const questions = (outcome) => folder.write('q.json', JSON.stringify([{ id: 'a', text: 'Will it?', outcome }]));
  const study = folder.write(
    'study.ts',
    `import questions from './q.json';
    import { rule } from './rule.ts';
    export default { questions, recording: 'r.db', pipeline: () => 0.7, allowSilentTrials: true,
      configs: { one: { aggregation: rule }, two: { extends: 'one' } } };`,
  );
  rule(1);
  questions(1);
  await record(study);
  questions(0);
  expect((await accept(study)).trusted).toBe(true);
  rule(2);
  await replay(study, { configs: ['two'], stored: true });
  expect((await compare(folder.path('r.db'))).comparisons[0].changed).toEqual(['aggregation']);
  expect(await accept(study, { configs: ['two'] })).toMatchObject({ trusted: true, warnings: [] });
});

test.each([
  ["import { rule } from './a.ts';", 'configs: { x: { aggregation: rule(2) } } // a rule', false],
  ["import * as rules from './a.ts';", 'configs: { x: { aggregation: rules.mean } }', false],
  ["import {\n  mean as aggregation,\n} from './a.ts';", 'configs: { x: { aggregation } }', false],
  ["import { rule, agent } from './a.ts';", 'pipeline: agent, configs: { x: { aggregation: rule } }', true],
  ["import { rule } from './a.ts';", 'pipeline: () => rule([1]), configs: { x: { aggregation: rule } }', true],
  ["import { rule } from './b.ts'; import { agent } from './a.ts';", 'pipeline: agent, aggregation: rule', true],
  ["import { agent } from './b.ts'; import { rule } from './a.ts';", 'pipeline: agent, aggregation: rule', false],
  ['', "pipeline: async () => (await import('./a.ts')).agent()", true],
  ["import rows from './a.ts';", 'questions: rows, pipeline: () => rows.length', true],
])("%s used as %s: the pipeline's code is %s", (imports, settings, isCode) => {
  const folder = workspace({ 'study.ts': `${imports}\nexport default { ${settings}\n};` });
  const hintWith = (text) => {
    folder.write('a.ts', text);
    return codeHint(() => 0.5, [], folder.path('study.ts'), folder.dir);
  };
  expect(hintWith('one') !== hintWith('two')).toBe(isCode);
});

test("--stored passes over another configuration's accepted experiment, and over older samples", async () => {
  const { scenario } = await recordedStudy({ base });
  const { pipeline } = scenario();
  await replay(scenario({ pipeline: inverted(pipeline), configs: { base, median } }));
  expect((await check(scenario({ pipeline: () => 0.5 }), { stored: true })).gate.exitCode).toBe(0);

  const resampled = scenario({ pipeline: async (input) => 0.9 * (await pipeline(input)) });
  await replay(resampled, { fresh: true });
  await accept(resampled);
  expect((await check(scenario(), { stored: true })).gate.checks[0].message).toContain('Identical');
});

test('re-aggregating hides no edit from compare', async () => {
  const { scenario } = await recordedStudy(scaled(1));
  const edited = { pipeline: inverted(scenario().pipeline) };
  await replay(scenario({ ...edited, configs: scaled(0.5) }), { stored: true });
  expect((await compare(scenario(edited))).warnings).toEqual([
    expect.stringContaining('differs from the scenario in aggregation'),
    expect.stringContaining("pipeline's code has changed"),
  ]);
});

test('trials made under another leakage policy are not reused, compared as current or merged', async () => {
  const { scenario, recording, folder } = await recordedStudy({ base });
  const dropping = scenario({ leakage: 'drop' });
  expect((await check(dropping, { stored: true })).gate.exitCode).toBe(3);
  expect((await compare(dropping)).configs[0].findings).toMatchObject([
    { code: 'settings-changed', details: ['leakage'] },
  ]);
  const shards = [folder.path('1.db'), folder.path('2.db')];
  for (const [at, source] of [scenario(), dropping].entries()) {
    copyFileSync(recording, shards[at]);
    await replay(source, { shard: `${at + 1}/2`, recording: shards[at] });
  }
  await expect(merge(shards, { into: folder.path('all.db') })).rejects.toThrow('differ in leakage');
});

test("under onFailure 'drop', an edit cannot pass by failing where the accepted run answered", async () => {
  const { scenario } = await recordedStudy({ base }, { onFailure: 'drop' });
  const { pipeline } = scenario();
  const nudged = async (input) => (await pipeline(input)) + 0.001;
  const crashing = (input) => (input.question.id === QUESTIONS[0].id ? Promise.reject(new Error('no')) : nudged(input));
  expect((await check(scenario({ pipeline: nudged }))).gate.exitCode).toBe(0);
  expect((await check(scenario({ pipeline: crashing }))).gate).toMatchObject({
    exitCode: 3,
    checks: [{ message: expect.stringContaining('now fails on 1 question') }],
  });
});

test('prune keeps what check needs after a side experiment', async () => {
  const { scenario, recording, folder } = await recordedStudy({ base: { ...base, prompt: 'plain' } });
  const improved = scenario({ configs: { base } });
  await replay(improved);
  await replay(improved, { evidence: 'none' });
  await prune(recording, { into: folder.path('small.db') });
  expect((await check(improved, { recording: folder.path('small.db') })).gate.exitCode).toBe(0);
});

test('a command that rewrites one of its own arguments is accepted by what it does', async () => {
  const folder = workspace();
  folder.write('bot.mjs', "import fs from 'node:fs'; fs.appendFileSync(process.argv[2], ' '); console.log(0.7);");
  folder.write('settings.json', '{}');
  const study = studyIn(folder, { command: [process.execPath, 'bot.mjs', 'settings.json'] });
  await record(study);
  expect((await accept(study)).trusted).toBe(true);
  expect((await check(study)).gate.exitCode).toBe(0);
});

test('a column added to the questions is a warning, and a changed one leaves no score', async () => {
  const { scenario } = await recordedStudy({ base });
  const withFields = (fields) => scenario({ questions: QUESTIONS.map((question) => ({ ...question, ...fields })) });
  await replay(withFields({ criteria: 'By June.' }));
  expect((await compare(withFields({ topic: 'rates', criteria: 'By June.', desk: 1 }))).configs[0]).toMatchObject({
    brier: expect.closeTo(0.01, 12),
    findings: [{ code: 'fields-added', invalid: false, count: 20 }],
  });
  expect((await compare(withFields({ criteria: 'Not by June.' }))).configs[0]).toMatchObject({
    brier: null,
    findings: [{ code: 'question-changed', invalid: true, count: 20 }],
  });
});
