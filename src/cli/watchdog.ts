import { Worker } from 'node:worker_threads';
import { EXIT } from '../domain/errors.ts';
import { SIGNALS } from './interrupt.ts';

const BEAT_MS = 500;
const NAME_BYTES = 512;
/** A signal's handler cannot run on a blocked thread, so after this long Ctrl-C is left to end the process itself. */
const BLOCKED_S = 2;
const ON_BLOCKED = 'samefacts.blocked';
/** Our own longest stretch without a turn of the event loop is far below this. */
const SHORTEST_LIMIT_S = 5;

// The inspector is the only way to make a thread that never yields run our code.
const WATCHER = `
const { workerData: { beats, name, exitCode } } = require('node:worker_threads');
const limit = () => Atomics.load(beats, 2) || Infinity;
function onMainThread(expression) {
  const session = new (require('node:inspector').Session)();
  session.connectToMainThread();
  session.post('Runtime.evaluate', { expression });
  return session;
}
for (let last = -1, blocked = 0; Atomics.load(beats, 1) === 0; Atomics.wait(beats, 1, 0, 1000)) {
  blocked = last === Atomics.load(beats, 0) ? blocked + 1 : 0;
  last = Atomics.load(beats, 0);
  if (blocked === ${BLOCKED_S}) onMainThread("process.emit('${ON_BLOCKED}')").disconnect();
  if (blocked >= limit()) break;
}
if (Atomics.load(beats, 1) === 0) {
  const trial = Buffer.from(name).toString().replace(/[\\0-\\x1f\\x7f-\\x9f]/g, '');
  require('node:fs').writeSync(2, 'samefacts: the pipeline never returned: it has blocked the process for ' + limit() +
    ' s, past the time limit. The last trial to start was ' + trial + '. Fix the loop, or raise the timeout. Finished calls are kept.\\n');
  onMainThread('process.reallyExit(' + exitCode + ')');
  setInterval(() => {}, 1000);
}`;

/** Ends the process when a pipeline spins past its time limit, which no timer on its own thread could notice. */
export function startWatchdog(): { watch(trial: string, seconds: number): void; stop(): void } {
  // The count of beats, whether to stop, and the time limit, which the first trial gives.
  const beats = new Int32Array(new SharedArrayBuffer(12));
  const name = Buffer.from(new SharedArrayBuffer(NAME_BYTES));
  const setAside: [NodeJS.Signals, NodeJS.SignalsListener][] = [];
  const onBlocked = (): void => {
    for (const signal of SIGNALS) {
      for (const listener of process.rawListeners(signal)) setAside.push([signal, listener as NodeJS.SignalsListener]);
      process.removeAllListeners(signal);
    }
  };
  const beat = (): void => {
    Atomics.add(beats, 0, 1);
    for (const [signal, listener] of setAside.splice(0)) process.on(signal, listener);
  };
  process.on(ON_BLOCKED, onBlocked);
  const heart = setInterval(beat, BEAT_MS).unref();
  // Started now, while the other cores are still idle.
  const workerData = { beats, name, exitCode: EXIT.untrusted };
  new Worker(WATCHER, { eval: true, workerData, execArgv: [] }).on('error', () => {}).unref();
  return {
    watch(trial, limit) {
      beat();
      name.fill(0).write(trial);
      Atomics.compareExchange(beats, 2, 0, Math.ceil(Math.max(limit, SHORTEST_LIMIT_S)));
    },
    stop() {
      clearInterval(heart);
      process.off(ON_BLOCKED, onBlocked);
      beat();
      Atomics.add(beats, 1, 1);
      Atomics.notify(beats, 1);
    },
  };
}
