// What a command costs before it has done anything: `--help`, and 1,000 trials of a pipeline that returns at once.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI, here, interleaved, mustMeasure } from './replay/measure.mjs';

const folder = mkdtempSync(join(tmpdir(), 'samefacts-bench-'));
const env = { BENCH_ORIGIN: 'http://search.invalid', BENCH_SEARCHES: 10_000, BENCH_FOLDER: folder, BENCH_IDLE: 1 };
const node =
  (...args) =>
  () =>
    mustMeasure(args, { env, probe: false });
const idle = (command) => node(CLI, command, here('scenario.mjs'));

const contestants = {
  'node -e 0': node('-e', '0'),
  '--help': node(CLI, '--help'),
  'record, 1,000 idle trials': idle('record'),
  'replay, 1,000 idle trials': idle('replay'),
  'check, 1,000 idle trials': idle('check'),
};
const results = await interleaved(contestants, 9).finally(() => rmSync(folder, { recursive: true }));
const row = ({ ms }) => ({
  seconds: (ms / 1000).toFixed(3),
  'time / bare node': `${(ms / results['node -e 0'].ms).toFixed(1)}x`,
});
console.table(Object.fromEntries(Object.entries(results).map(([name, result]) => [name, row(result)])));
