import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loopback } from '../support/loopback.ts';
import { samefacts, workspace } from '../support/workspace.ts';

const verdictsOf = ({ comparisons }) =>
  Object.fromEntries(comparisons.map(({ candidate, verdict }) => [candidate, verdict]));

function emptyFolder(env = {}) {
  const space = workspace();
  mkdirSync(space.path('tmp'));
  return { ...space, demo: (...args) => space.run(['demo', ...args], { ...env, TMPDIR: space.path('tmp') }) };
}

test('the demo tells its story, says that it is simulated, and needs no network', async () => {
  const proxy = await loopback(() => ({}));
  const { demo, path } = emptyFolder({ http_proxy: proxy.origin, no_proxy: '', NO_PROXY: '' });
  const { code, stdout } = await demo('--output', 'report.json', '--output', 'report.md');
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /Simulated.*1\. Record.*2\. Run it live again.*3\. Stop the search engine.*careful is better.*samefacts init/s,
  );
  expect(stdout).not.toMatch(/undefined|NaN/);
  expect(proxy.requests).toEqual([]);

  // Its figures bear the story out, and are those of the shipped recording.
  const report = JSON.parse(readFileSync(path('report.json'), 'utf8'));
  expect(report).toMatchObject({ trusted: true, simulated: true });
  expect(report.demo.drift.newDocuments).toBeGreaterThan(0.25);
  expect(report.demo.drift.meanShift).toBeGreaterThan(0.03);
  expect(verdictsOf(report)).toEqual({ careful: 'better', reworded: 'inconclusive', geometric: 'equivalent' });
  expect(report.configs.map(({ modelCalls }) => modelCalls.live)).toEqual([0, 240, 240, 0]);
  expect(report.configs.map(({ evidence }) => evidence.live + evidence.missed)).toEqual([0, 0, 0, 0]);
  expect(readFileSync(path('report.md'), 'utf8')).toContain('samefacts demo');

  const shipped = (await samefacts(['compare', 'recordings/demo.db', '--json'])).json();
  const remake = 'run: node scenarios/demo/remake.mjs';
  expect(shipped.recording.evidenceDigest, remake).toBe(report.recording.evidenceDigest);
  expect(shipped.rows, remake).toEqual(report.rows);
});

test('with no output it leaves nothing behind', { tags: ['slow'] }, async () => {
  const { demo, dir } = emptyFolder();
  expect((await demo()).code).toBe(0);
  expect(readdirSync(dir, { recursive: true })).toEqual(['tmp']);
});

test('the shipped recording passes its own gate', async () => {
  const { code, stdout } = await samefacts(['check', 'scenarios/demo/scenario.ts']);
  expect(stdout).toContain('The gate passed');
  expect(code).toBe(0);
});

test('an output of no known format is refused before the demo starts', async () => {
  const { code, stdout, stderr } = await emptyFolder().demo('--output', 'report.htm');
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toContain('.html');
});
