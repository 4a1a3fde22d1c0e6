import { availableParallelism } from 'node:os';
import type { Worker } from './worker.ts';

interface Waiter {
  group: unknown;
  resolve(worker: Worker): void;
  reject(error: unknown): void;
}

/**
 * Workers, each kept to one group of trials, so that nothing passes from one configuration to another. A trial takes
 * whichever comes first: a worker that another trial is done with, or a new one.
 */
export class WorkerPool {
  readonly #start: () => Promise<Worker>;
  readonly #waiters: Waiter[] = [];
  #idle: Worker[] = [];
  #starting = 0;
  #isClosed = false;

  constructor(start: () => Promise<Worker>) {
    this.#start = start;
  }

  acquire(group: unknown): Promise<Worker> {
    this.#idle = this.#idle.filter(({ child, surplus }) => child.isRunning || surplus !== undefined);
    const used = this.#idle.findLast((worker) => worker.group === group);
    const worker = used ?? this.#idle.find((each) => each.group === undefined);
    if (!worker) {
      return new Promise((resolve, reject) => {
        this.#waiters.push({ group, resolve, reject });
        this.#grow();
      });
    }
    this.#idle.splice(this.#idle.indexOf(worker), 1);
    return Promise.resolve(Object.assign(worker, { group }));
  }

  release(worker: Worker): void {
    if (this.#isClosed) worker.child.stop();
    if (!worker.child.isRunning) return;
    const at = this.#waiters.findIndex(({ group }) => worker.group === undefined || worker.group === group);
    const [waiter] = at < 0 ? [] : this.#waiters.splice(at, 1);
    if (waiter) waiter.resolve(Object.assign(worker, { group: waiter.group }));
    else this.#idle.push(worker);
  }

  stopIdle(): void {
    for (const { child } of this.#idle.splice(0)) child.stop();
  }

  close(): void {
    this.#isClosed = true;
    this.stopIdle();
    for (const { reject } of this.#waiters.splice(0)) reject(new Error('was stopped.'));
  }

  /** Imports keep a core busy, so more at once would only make each of them later. */
  #grow(): void {
    while (this.#starting < Math.min(this.#waiters.length, availableParallelism())) {
      this.#starting++;
      void this.#start()
        .then(
          (worker) => this.release(worker),
          (error: unknown) => this.#waiters.shift()?.reject(error),
        )
        .finally(() => {
          this.#starting--;
          this.#grow();
        });
    }
  }
}
