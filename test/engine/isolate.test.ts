import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { record } from '../../src/commands/record.ts';
import { withRecording } from '../../src/store/recording.ts';
import { questions, reasons } from '../support/study.ts';
import { workspace } from '../support/workspace.ts';

/** Records three trials of a scenario that asks for nothing. Each should find `count` at 1. */
async function counting(files, settings = '') {
  const folder = workspace({
    'scenario.ts': `import { count } from './count';
      export default { questions: ${JSON.stringify(questions(3))}, recording: 'r.db', allowSilentTrials: true,
        pipeline: async () => (await count()) / 10, configs: { base: {} }, isolate: true, ${settings} };`,
    ...files,
  });
  const report = await record(folder.path('scenario.ts'));
  const forecasts = await withRecording(folder.path('r.db'), 'read', ({ runs }) => runs.load(1).forecasts);
  return { folder, report, counts: forecasts.map(({ answer }) => Math.round(10 * answer)) };
}

const COUNTER = 'let n = 0; export const count = () => ++n;';
const PACKAGE = {
  'count.ts': "export { count } from 'my-agent';",
  'node_modules/my-agent/package.json': '{ "type": "module", "exports": "./index.js" }',
  'node_modules/my-agent/index.js': "export * from './count.js';",
  'node_modules/my-agent/count.js': COUNTER,
};

test.each(
  Object.entries({
    TypeScript: { 'count.ts': COUNTER },
    'an ES module': { 'count.ts': "export * from './a.mjs';", 'a.mjs': `await 0; ${COUNTER}` },
    'CommonJS that is not strict': {
      'count.ts': "import a from './a.cjs'; export const count = a;",
      'a.cjs': "#!/usr/bin/env node\nconst b = require('./b.cjs'); module.exports = () => ++b.n; return;",
      'b.cjs': 'with (exports) this.n = 0;',
    },
    JSON: { 'count.ts': "import a from './a.json'; export const count = () => ++a.n;", 'a.json': '{ "n": 0 }' },
    'a module that is imported twice at once': {
      'count.ts': `export const count = async () => {
        const [a, b] = await Promise.all([import('./a.ts'), import('./a.ts')]);
        return a === b && b.count();
      };`,
      'a.ts': `await new Promise((resolve) => setTimeout(resolve, 5)); ${COUNTER}`,
    },
    'a cycle': {
      'count.ts': "import { next } from './a.ts'; export const state = { n: 0 }; export const count = () => next();",
      'a.ts': "import { state } from './count.ts'; export const next = () => ++state.n;",
    },
    'a file behind createRequire': {
      'count.ts': `import { createRequire } from 'node:module';
        const require = createRequire(import.meta.url);
        export const count = () => ++require('./a.cjs').n;`,
      'a.cjs': 'exports.n = 0;',
    },
    globalThis: { 'count.ts': 'globalThis.tally ??= { n: 0 }; export const count = async () => ++tally.n;' },
  }),
)('no state passes between trials in %s', async (_, files) => {
  expect((await counting(files)).counts).toEqual([1, 1, 1]);
});

test('a package is shared, unless it is named', async () => {
  expect((await counting(PACKAGE)).counts.toSorted()).toEqual([1, 2, 3]);
  expect((await counting(PACKAGE, "isolate: { packages: ['my-agent'] }")).counts).toEqual([1, 1, 1]);
});

test('a stage has its own copy too', async () => {
  const stages = 'stages: { again: async ({ probability }) => probability + (await count()) / 10 }';
  expect((await counting({ 'count.ts': COUNTER }, stages)).counts).toEqual([2, 2, 2]);
});

test('an error names its line', async () => {
  const { report } = await counting({
    'count.ts': "type A = 1;\n\nexport const count = () => { throw new Error('no'); };",
  });
  expect(reasons(report)).toMatch(/threw: no \(.*count\.ts:3\)/);
});

test('what a trial leaves running ends with it', async () => {
  const listeners = process.listenerCount('SIGUSR2');
  const { folder } = await counting({
    'count.ts': `import { spawn } from 'node:child_process';
      import { appendFileSync } from 'node:fs';
      import { createServer } from 'node:net';
      const note = (name, text) => appendFileSync(new URL(name, import.meta.url), text + '\\n');
      export const count = () => {
        spawn('sleep', ['60']).on('exit', () => note('ended', 'child'));
        createServer().listen(0, '127.0.0.1').on('close', () => note('ended', 'server'));
        const timer = setInterval(() => {}, 1000);
        setTimeout(() => note('ended', timer._destroyed && 'timer'), 300);
        process.on('SIGUSR2', () => {});
        return 1;
      };`,
  });
  const ended = () => readFileSync(folder.path('ended'), 'utf8').trim().split('\n').sort();
  // Three trials, and each once more for the proof.
  await expect
    .poll(ended, { timeout: 10_000 })
    .toEqual(['child', 'server', 'timer'].flatMap((one) => Array(6).fill(one)));
  expect(process.listenerCount('SIGUSR2')).toBe(listeners);
});

test('a function that is already loaded is refused, with the fix', async () => {
  const recording = workspace().path('r.db');
  const scenario = { questions: questions(1), recording, pipeline: () => 0.5, configs: { base: {} }, isolate: true };
  await expect(record(scenario)).rejects.toThrow(/isolate: .* Give the path/);
});
