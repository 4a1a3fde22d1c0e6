import { Bag } from '../domain/bag.ts';

/** Why a trial was given up on. */
export class GivenUp extends Error {}

const waiting = new Bag<{ stop: AbortSignal; giveUp(reason: string): void }>();

/** With nothing left for the process to wait on, a promise that is still pending can never settle. */
function giveUpOnAll(): void {
  // The next turn keeps the process alive, so that this is heard again if a later trial hangs too.
  setImmediate(() => {
    for (const { giveUp } of [...waiting.items])
      giveUp('never returned: it waits on a promise that nothing will settle. Make every path return or throw.');
  });
}

/** One listener serves a signal's trials: removed listeners stay linked, and would keep each ended trial alive. */
function onStop({ target }: Event): void {
  for (const { giveUp } of waiting.items.filter(({ stop }) => stop === target)) giveUp('was stopped.');
}

/**
 * Settles as `work` does, or rejects with GivenUp once it runs out of time or can never end, when `stop` fires,
 * or when `work` calls the function that it is given.
 */
export function withTimeLimit<Result>(
  work: (giveUp: (reason: string) => void) => Promise<Result>,
  seconds: number,
  stop: AbortSignal,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const giveUp = (reason: string): void => {
      cleanUp();
      reject(new GivenUp(reason));
    };
    const timer = setTimeout(
      giveUp,
      seconds * 1000,
      `did not return within its time limit of ${seconds} s. Fix what it waits on, or raise the scenario's \`timeout\`.`,
    ).unref();
    const cleanUp = (): void => {
      clearTimeout(timer);
      leave();
      if (waiting.items.length === 0) process.off('beforeExit', giveUpOnAll);
    };
    const leave = waiting.add({ stop, giveUp });
    if (waiting.items.length === 1) process.on('beforeExit', giveUpOnAll);
    stop.addEventListener('abort', onStop);
    void work(giveUp).then(resolve, reject).finally(cleanUp);
  });
}
