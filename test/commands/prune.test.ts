import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compare } from '../../src/commands/compare.ts';
import { merge } from '../../src/commands/merge.ts';
import { prune } from '../../src/commands/prune.ts';
import { record } from '../../src/commands/record.ts';
import { replay } from '../../src/commands/replay.ts';
import { listRuns } from '../../src/commands/runs.ts';
import { verify } from '../../src/commands/verify.ts';
import { copyOfFixture, query, study, tamper } from '../support/sample-study.ts';
import { workspace } from '../support/workspace.ts';

test('old runs go, and the smaller file has the same evidence, comparison and offline replay', async () => {
  const { scenario, path, server } = await study();
  const [original, small] = [path('sample.db'), path('small.db')];
  await record(scenario());
  for (const fresh of [false, true, true]) await replay(scenario(), { fresh });
  server.stop();
  const before = readFileSync(original);

  const { keptRuns, droppedRuns, bytes, evidenceDigest } = await prune(original, { into: small });
  expect([keptRuns, droppedRuns]).toEqual([
    [1, 3, 4, 8, 9, 10],
    [2, 5, 6, 7],
  ]);
  expect(bytes.after).toBeLessThan(bytes.before);
  expect(readFileSync(original).equals(before)).toBe(true);
  expect((await verify(original)).evidenceDigest).toBe(evidenceDigest);
  expect(await verify(small)).toMatchObject({ ok: true, evidenceDigest });
  expect((await listRuns(small)).runs).toEqual(
    (await listRuns(original)).runs.filter(({ id }) => keptRuns.includes(id)),
  );
  expect((await compare(small)).comparisons).toEqual((await compare(original)).comparisons);
  const generations = "SELECT DISTINCT substr(sample, 1, 1) AS n FROM exchanges WHERE kind = 'model' ORDER BY n";
  expect(query(small, generations)).toEqual([{ n: '0' }, { n: '2' }]);

  const { added } = await merge([original], { into: path('whole.db') });
  expect((await merge([small], { into: path('whole.db') })).added).toEqual({ questions: 0, exchanges: 0, runs: 0 });
  expect(added.runs).toBe(10);
  expect((await replay(scenario('small.db'), { offline: true })).trusted).toBe(true);
});

test('the paid calls of an unfinished run stay, so that it still resumes', async () => {
  const interruption = new AbortController();
  const { scenario, path, server } = await study({
    spoil: (line) => void (line.includes('q3') && interruption.abort()),
  });
  await expect(record(scenario(), { signal: interruption.signal, concurrency: 1 })).rejects.toThrow();
  expect((await prune(path('sample.db'), { into: path('small.db') })).droppedRuns).toEqual([1]);
  server.asked.length = 0;
  await record(scenario('small.db'));
  expect(server.asked.filter((line) => !line.includes('q3'))).toEqual([]);
});

test('it overwrites nothing, and will not copy damage into a file that looks sound', async () => {
  const space = workspace();
  const path = copyOfFixture(space);
  await expect(prune(path, { into: path })).rejects.toThrow('exists already');
  tamper(path, 'UPDATE trials SET probability = 0.5');
  await expect(prune(path, { into: space.path('small.db') })).rejects.toMatchObject({ exitCode: 3 });
  await expect(merge([path], { into: space.path('small.db') })).rejects.toMatchObject({ exitCode: 3 });
  expect(readdirSync(space.dir)).toEqual(['sample.db']);
});

test('the commands list runs and prune them', async () => {
  const space = workspace();
  copyOfFixture(space);
  const [runs, pruned] = await Promise.all([
    space.run(['runs', 'sample.db']),
    space.run(['prune', 'sample.db', '--into', 'old/small.db']),
  ]);
  expect(runs.stdout).toMatch(/3 +reworded +[\d: -]+ 4 +newest, accepted/);
  expect(pruned.stdout).toContain('4 runs kept, 0 left out');
  expect(existsSync(space.path('old/small.db'))).toBe(true);
});

test('a copy in another folder still leads to its scenario', async () => {
  const { scenarioFile, path } = await study();
  await record(scenarioFile({ questions: 1 }));
  await prune(path('sample.db'), { into: path('old/small.db') });
  expect(query(path('old/small.db'), "SELECT study ->> 'scenario' AS path FROM runs")).toEqual([
    { path: '../scenario.mjs' },
  ]);
});
