// node bench/isolate.mjs: what `isolate` and `clock` add to a trial of an agent that imports the AI SDK.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI, here, interleaved, mustMeasure } from './replay/measure.mjs';

const TRIALS = 1000;
const folder = mkdtempSync(join(tmpdir(), 'samefacts-bench-'));
const questions = Array.from({ length: TRIALS }, (_, at) => ({ id: `q${at}`, text: `Will ${at}?`, outcome: at % 2 }));

async function checking(name, settings) {
  const path = join(folder, `${name}.json`);
  const pipeline = here('../isolate/agent.ts');
  const scenario = { questions, pipeline, recording: `${name}.db`, configs: { base: {} }, allowSilentTrials: true };
  writeFileSync(path, JSON.stringify({ ...scenario, ...settings }));
  await mustMeasure([CLI, 'record', path]);
  return () => mustMeasure([CLI, 'check', path]);
}

const contestants = {
  shared: await checking('shared', {}),
  isolate: await checking('isolate', { isolate: true }),
  'isolate and clock': await checking('both', { isolate: true, clock: 'recorded' }),
};
const results = await interleaved(contestants, 5).finally(() => rmSync(folder, { recursive: true }));
const row = (result) => ({
  seconds: (result.ms / 1000).toFixed(2),
  'ms added to a trial': ((result.ms - results.shared.ms) / TRIALS).toFixed(2),
  'ms of CPU added': ((result.cpuMs - results.shared.cpuMs) / TRIALS).toFixed(2),
  'peak MB': Math.round(result.megabytes),
});
console.table(Object.fromEntries(Object.entries(results).map(([name, result]) => [name, row(result)])));
