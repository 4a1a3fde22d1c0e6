import { Worker } from 'node:worker_threads';
import { EXIT } from '../domain/errors.ts';
import { inContext, OURS } from '../traffic/trial-context.ts';

const BEAT_MS = 500;
const NAME_BYTES = 512;
/** Our own longest stretch without a turn of the event loop is far below this. */
const SHORTEST_LIMIT_S = 5;

// The inspector is the only way to make a thread that never yields run our code.
const WATCHER = `
const { workerData: { beats, name, seconds, exitCode } } = require('node:worker_threads');
for (let last = -1; last !== Atomics.load(beats, 0); Atomics.wait(beats, 1, 0, seconds * 1000)) last = Atomics.load(beats, 0);
if (Atomics.load(beats, 1) === 0) {
  const trial = Buffer.from(name).toString().replace(/[\\0-\\x1f\\x7f-\\x9f]/g, '');
  require('node:fs').writeSync(2, 'samefacts: the pipeline never returned: it has blocked the process for ' + seconds +
    ' s, past the time limit. The last trial to start was ' + trial + '. Fix the loop, or raise the timeout. Finished calls are kept.\\n');
  const session = new (require('node:inspector').Session)();
  session.connectToMainThread();
  session.post('Runtime.evaluate', { expression: 'process.reallyExit(' + exitCode + ')' });
  setInterval(() => {}, 1000);
}`;

/** Ends the process when a pipeline spins past its time limit, which no timer on its own thread could notice. */
export function startWatchdog(): { watch(trial: string, seconds: number): void; stop(): void } {
  const beats = new Int32Array(new SharedArrayBuffer(8));
  const name = new Uint8Array(new SharedArrayBuffer(NAME_BYTES));
  const heart = setInterval(() => Atomics.add(beats, 0, 1), BEAT_MS).unref();
  let worker: Worker | undefined;
  return {
    watch(trial, limit) {
      Atomics.add(beats, 0, 1);
      new TextEncoder().encodeInto(trial, name.fill(0));
      const workerData = { beats, name, seconds: Math.max(limit, SHORTEST_LIMIT_S), exitCode: EXIT.untrusted };
      worker ??= inContext(OURS, () => new Worker(WATCHER, { eval: true, workerData, execArgv: [] }));
      worker.unref();
    },
    stop() {
      clearInterval(heart);
      Atomics.add(beats, 1, 1);
      Atomics.notify(beats, 1);
    },
  };
}
