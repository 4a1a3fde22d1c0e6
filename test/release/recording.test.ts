// A recording with a long history, made by release 10a48ac. printed.json is what that release said of it.
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { accept, check, compare, listRuns, merge, prune, replay, resolve, verify } from '../../src/index.ts';
import { query } from '../support/sample-study.ts';
import { ROOT, workspace } from '../support/workspace.ts';

const fixture = (name) => join(ROOT, 'test/fixtures/release', name);
const scenario = fixture('scenario.ts');
const printed = JSON.parse(readFileSync(fixture('printed.json'), 'utf8'));

const scores = (configs) =>
  configs.map(({ name, brier, logScore }) => ({
    name,
    brier: expect.closeTo(brier, 12),
    logScore: expect.closeTo(logScore, 12),
  }));

function copy() {
  const folder = workspace();
  copyFileSync(fixture('study.db'), folder.path('study.db'));
  return { folder, recording: folder.path('study.db') };
}

async function expectCheckToPass(recording) {
  for (const stored of [false, true]) {
    const { gate, configs } = await check(scenario, { recording, stored });
    expect(gate.checks.filter(({ status }) => status !== 'pass')).toEqual([]);
    expect(configs).toMatchObject(scores(printed.check));
  }
}

test('it opens whole, and both of its digests verify', async () => {
  const { recording } = copy();
  for (const kind of ['evidence', 'recording']) {
    const verified = await verify(recording, { expect: printed.verify[`${kind}Digest`] });
    expect(verified).toMatchObject({ ok: true, expected: { matches: kind }, ...printed.verify });
  }
  const { runs } = await listRuns(recording);
  expect(runs).toMatchObject(printed.runs);
  expect(new Set(runs.map(({ generation }) => generation)).size).toBe(2);
  expect(query(recording, 'SELECT status FROM exchanges WHERE failure IS NOT NULL')).toEqual([{ status: 429 }]);
});

test("compare gives the release's scores, with or without the scenario", async () => {
  const { recording } = copy();
  expect((await compare(recording)).configs).toMatchObject(scores(printed.compare));
  expect((await compare(scenario, { recording })).configs).toMatchObject(scores(printed.compare));
});

test('its accepted runs pass check with no server, the one served from the pool too', async () => {
  const { recording } = copy();
  await expectCheckToPass(recording);
  const { configs } = await check(scenario, { recording });
  expect(configs.find(({ name }) => name === 'reworded').evidence.pool).toBeGreaterThan(0);
});

test('no command that only reads changes a byte of it', async () => {
  const { folder, recording } = copy();
  const commands = [
    ['verify', recording],
    ['runs', recording],
    ['show', recording],
    ['compare', recording],
    ['check', scenario, '--recording', recording],
    ['export', recording, '--model-calls', '--output', 'all.jsonl'],
    ['prune', recording, '--into', 'small.db'],
    ['merge', recording, '--into', 'merged.db'],
  ];
  for (const words of commands) expect(await folder.run(words), words[0]).toMatchObject({ code: 0 });
  expect(readFileSync(recording).equals(readFileSync(fixture('study.db')))).toBe(true);
});

test.each([
  ['replay', (recording) => replay(scenario, { recording, offline: true })],
  ['replay --stored', (recording) => replay(scenario, { recording, stored: true })],
  ['accept', (recording) => accept(scenario, { recording })],
  ['resolve', (recording) => resolve(recording, [{ id: 'q1', outcome: 1 }])],
  ['merge', (recording) => merge([copy().recording], { into: recording })],
])('after %s has written to it, its evidence digest verifies and check passes', async (_, write) => {
  const { recording } = copy();
  expect((await write(recording)).trusted).not.toBe(false);
  expect(await verify(recording, { expect: printed.verify.evidenceDigest })).toMatchObject({ ok: true });
  await expectCheckToPass(recording);
});

test('a pruned copy keeps the evidence digest, the scores and the accepted runs', async () => {
  const { folder, recording } = copy();
  const { into, evidenceDigest } = await prune(recording, { into: folder.path('small.db') });
  expect(evidenceDigest).toBe(printed.verify.evidenceDigest);
  expect((await compare(into)).configs).toMatchObject(scores(printed.compare));
  await expectCheckToPass(into);
});
