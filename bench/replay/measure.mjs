import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const CLI = here('../../dist/cli/main.js');

/** Runs Node in a fresh process, start to finish. The result has `failed` where it crashed or passed the time limit. */
export async function measure(args, { env = {}, limitMs = 0, probe = true } = {}) {
  const started = performance.now();
  const child = spawn(process.execPath, [...(probe ? ['--import', here('probe.mjs')] : []), ...args], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    timeout: limitMs,
    killSignal: 'SIGKILL',
  });
  const [figures, errors, [code]] = await Promise.all([text(child.stdio[3]), text(child.stderr), once(child, 'close')]);
  const ms = performance.now() - started;
  if (code === 0) return { ms, ...(probe && JSON.parse(figures)) };
  return {
    ms,
    failed: child.killed
      ? `not finished after ${limitMs / 1000} s`
      : (errors.match(/.*error.*/i)?.[0] ?? `exit ${code}`),
  };
}

export async function mustMeasure(args, options) {
  const result = await measure(args, options);
  if (result.failed) throw new Error(`${args.join(' ')}: ${result.failed}`);
  return result;
}

/** Each figure's median over the rounds. The contestants take turns, so that a slow spell falls on all alike. */
export async function interleaved(contestants, rounds) {
  const results = Object.fromEntries(Object.keys(contestants).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(contestants)) {
      if (!results[name].some(({ failed }) => failed)) results[name].push(await run());
    }
  }
  const median = (runs, figure) => runs.map((run) => run[figure]).sort((a, b) => a - b)[runs.length >> 1];
  const summarise = (runs) =>
    runs.find(({ failed }) => failed) ??
    Object.fromEntries(Object.keys(runs[0]).map((figure) => [figure, median(runs, figure)]));
  return Object.fromEntries(Object.entries(results).map(([name, runs]) => [name, summarise(runs)]));
}
