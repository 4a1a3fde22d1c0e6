import { existsSync, readFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { loopback } from '../support/loopback.ts';
import { reasons, study } from '../support/study.ts';
import { workspace } from '../support/workspace.ts';

const scenario = (fields, above = '') => `${above}
export default {
  questions: [{ id: 'a', text: 'A?', outcome: 1 }], recording: 'r.db', pipeline: () => 0.5, configs: { base: {} },
  allowSilentTrials: true, ${fields}
};`;

function expectPlain({ stdout, stderr, code }, exitCode, ...words) {
  const said = (stdout + stderr).replace(/\s+/g, ' ');
  for (const word of words) expect(said).toContain(word);
  expect(stdout + stderr).not.toMatch(/^\s+at .*:\d+/m);
  expect(code).toBe(exitCode);
}

describe('a scenario that cannot be used creates no recording', () => {
  test.each([
    [{ repeat: 3 }, 'unknown key "repeat". Did you mean "repeats"?'],
    [{ configs: { base: { promt: 'x' } } }, 'configs.base: unknown key "promt". Did you mean "prompt"?'],
    [{ evidence: { mode: 'exect' } }, 'evidence.mode: unknown evidence mode "exect". Did you mean "exact"?'],
    [{ configs: { base: { evidence: 'poll' } } }, 'Did you mean "pool"?'],
    [{ configs: { base: { aggregation: 'meen' } } }, 'Did you mean "mean"?'],
    [
      { configs: { base: {}, b: { extends: 'bsae' } } },
      'configs.b.extends: unknown configuration "bsae". Did you mean "base"?',
    ],
    [{ configs: { a: { extends: 'b' }, b: { extends: 'a' } } }, 'a extends b extends a'],
    [{ configs: { base: {}, 2024: {} } }, 'would make it the baseline'],
    [{ configs: { base: { model: ['a', 'b'], members: 3 } } }, 'one model for each member'],
    [{ configs: { base: { prompt: { file: 'nowhere.md' } } } }, 'configs.base.prompt'],
    [{ configs: { base: { params: { pick: () => 1 } } } }, 'configs.base.params.pick: must be plain JSON'],
    [{ configs: {} }, 'configs: add at least one'],
    [{ evidence: { sources: [{ provider: 'tavly', origin: 'http://127.0.0.1:1' }] } }, 'Did you mean "tavily"?'],
    [{ gate: { candidates: ['bas'] } }, 'gate.candidates'],
    [{ questions: [] }, /no questions/i],
    [{ questions: undefined }, 'questions: missing'],
    [
      {
        questions: [
          { id: 'a', text: 'A?' },
          { id: 'a', text: 'B?' },
        ],
      },
      /"a"/,
    ],
    [{ pipeline: undefined }, 'pipeline: missing'],
    [{ pipeline: './nowhere.ts' }, 'No file at nowhere.ts'],
  ])('%j', async (fault, message) => {
    const { record, recording } = study({ pipeline: () => 0.5 });
    await expect(record(fault)).rejects.toThrow(message);
    expect(existsSync(recording)).toBe(false);
  });

  test.each([
    [
      'throws',
      'scenario.ts',
      scenario('', "const key: string = '';\nif (!key) throw new Error('no key');"),
      ['no key', 'scenario.ts:2'],
    ],
    ['does not parse', 'scenario.ts', 'export default {{', ['scenario.ts failed to load']],
    ['imports what is not there', 'scenario.mjs', "import 'left-out';", ['left-out']],
    ['exports nothing', 'scenario.mjs', 'export const a = 1;', ['export default']],
    ['is broken YAML', 'scenario.yaml', 'configs: [', ['scenario.yaml']],
  ])('one that %s', async (_, name, text, words) => {
    const { run, path } = workspace({ [name]: text });
    expectPlain(await run(['record', name]), 2, ...words);
    expect(existsSync(path('r.db'))).toBe(false);
  });

  test('one that fetches as it loads is refused, and nothing goes out', async () => {
    const server = await loopback(() => ({}));
    const { run } = workspace({ 'scenario.mjs': scenario('', `await fetch('${server.origin}');`) });
    expectPlain(await run(['record', 'scenario.mjs']), 2, 'outside any trial', 'evidence.ignoreHosts');
    expect(server.requests).toEqual([]);
  });
});

test('a missing or foreign database is refused and left as it is', async () => {
  const { record, replay, compare, recording } = study({ pipeline: () => 0.5 });
  await expect(replay()).rejects.toThrow(/No recording at .*samefacts record/);
  expect(existsSync(recording)).toBe(false);

  new Database(recording).exec('CREATE TABLE accounts (id)').close();
  const before = readFileSync(recording);
  for (const command of [record, replay, compare])
    await expect(command()).rejects.toThrow("another program's database");
  expect(readFileSync(recording)).toEqual(before);
});

test.each([
  [Number.NaN, 'returned NaN'],
  [1.2, 'returned 1.2'],
  [null, 'returned null'],
  [undefined, 'returned undefined'],
  ['0.5', "returned '0.5'"],
  [{ probability: -1 }, 'the probability -1'],
  [{ p: 0.5 }, '{ p: 0.5 }'],
])('a pipeline that returns %j fails its trial', async (value, message) => {
  const report = await study({ pipeline: () => value, allowSilentTrials: true }).record();
  expect(report).toMatchObject({ trusted: false, configs: [{ failed: 1, brier: null }] });
  expect(reasons(report)).toContain('Question q1');
  expect(reasons(report)).toContain(message);
});

describe('from the command line', () => {
  test.each([
    ['waits on nothing', 'pipeline: () => new Promise(() => {})', 3, 'never returned'],
    [
      'never stops waiting',
      'timeout: 0.2, pipeline: () => new Promise(() => setInterval(() => {}, 50))',
      3,
      'time limit of 0.2 s',
    ],
    ['spins', 'timeout: 1, pipeline: async () => { await 0; for (;;); }', 3, 'question "a" of "base"'],
    ['exits', 'pipeline: () => process.exit(0)', 2, 'process.exit'],
  ])('a pipeline that %s is named, and the recording still opens', async (_, fields, code, message) => {
    const { run } = workspace({ 'scenario.mjs': scenario(fields) });
    expectPlain(await run(['record', 'scenario.mjs']), code, message);
    expect((await run(['verify', 'r.db'])).code).toBe(0);
  });

  test("a pipeline's own output and unhandled errors leave the JSON whole", async () => {
    const pipeline = "pipeline: () => { console.log('thinking'); Promise.reject(new Error('stray')); return 0.5; }";
    const result = await workspace({ 'scenario.mjs': scenario(pipeline) }).run(['record', 'scenario.mjs', '--json']);
    expect(result).toMatchObject({ code: 0, stderr: expect.stringContaining('thinking') });
    expect(result.json().configs[0].warnings.join()).toContain('stray');
  });

  test('a mistyped flag, mode or name is a usage error, and a swallowed miss is exit 3 in every format', async () => {
    const server = await loopback(() => ({}));
    const fields = `configs: { base: { prompt: 'a' }, other: { prompt: 'b' } }, pipeline: ({ config }) => fetch('${server.origin}/' + config.prompt).then(() => 0.5)`;
    const { run, path } = workspace({ 'scenario.mjs': scenario(fields) });
    await run(['record', 'scenario.mjs']);
    expectPlain(await run(['replay', 'scenario.mjs', '--evidence', 'exect']), 2, 'Did you mean "exact"?');
    expectPlain(await run(['replay', 'scenario.mjs', '--config', 'othr']), 2, 'Did you mean "other"?');
    expectPlain(await run(['replay', 'scenario.mjs', '--concurrency', '0']), 2, 'whole number');
    expectPlain(await run(['replay', 'scenario.mjs', '--output', 'report.md']), 3, 'nearest recorded');
    expect((await run(['compare', 'r.db', '--json'])).code).toBe(3);
    expect([existsSync(path('report.md')), server.requests.length]).toEqual([true, 1]);
  });
});
