import { once } from 'node:events';
import { SHARE_ENV, Worker } from 'node:worker_threads';
import { InterruptedError, SamefactsError } from '../domain/errors.ts';
import type { Writers } from './writer-thread.ts';

export const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** A thread that is waiting on a pipe cannot be stopped, and would keep the process from exiting. */
const LONGEST_STOP_MS = 3000;

/** Settles as `work` does, unless Ctrl-C or SIGTERM comes first. */
export function unlessInterrupted<Result>(work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const onSignal = (): void => reject(new InterruptedError('interrupted. No file was left half written.'));
    for (const signal of SIGNALS) process.on(signal, onSignal);
    work.then(resolve, reject).finally(() => {
      for (const signal of SIGNALS) process.off(signal, onSignal);
    });
  });
}

/**
 * Calls a command that writes `path`, on a thread of its own. SQLite's work never yields, so on this thread a signal
 * would wait until it was over. An interruption stops that thread, and clears what it left.
 */
export async function writeInterruptibly<Name extends keyof Writers>(
  path: string,
  name: Name,
  ...args: Parameters<Writers[Name]>
): Promise<Awaited<ReturnType<Writers[Name]>>> {
  const thread = new Worker(new URL('writer-thread.js', import.meta.url), {
    workerData: { name, args },
    env: SHARE_ENV,
  });
  const ended = once(thread, 'exit').then(() => {
    throw new SamefactsError('the scenario ended the process early, by process.exit or by waiting on nothing.');
  });
  const [{ result, error, exitCode }] = await unlessInterrupted(Promise.race([once(thread, 'message'), ended])).catch(
    async (cause: unknown) => {
      const deadline = setTimeout(
        () => process.removeAllListeners('SIGINT').kill(process.pid, 'SIGINT'),
        LONGEST_STOP_MS,
      );
      await thread.terminate();
      clearTimeout(deadline);
      (await import('../store/new-recording.ts')).clearLeftovers(path);
      throw cause;
    },
  );
  if (error === undefined) return result;
  // An error crosses threads without its class.
  throw exitCode === undefined ? error : Object.assign(error, { exitCode });
}
