import { AsyncLocalStorage } from 'node:async_hooks';
import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { Server } from 'node:net';
import type { Worker } from 'node:worker_threads';
import { addedGlobals } from '../../scenario/import-module.ts';
import { currentContext, OURS } from '../../traffic/trial-context.ts';

const sandboxes = new AsyncLocalStorage<Sandbox | undefined>();

/** For what all trials share, such as loading a package. */
export const outsideSandbox = <Result>(work: () => Result): Result => sandboxes.run(undefined, work);

/** Makes a global answer with the running trial's own value, where that trial has assigned one. */
function splitGlobal(name: PropertyKey): () => void {
  const before = Object.getOwnPropertyDescriptor(globalThis, name);
  let shared: unknown = Reflect.get(globalThis, name);
  Object.defineProperty(globalThis, name, {
    configurable: true,
    enumerable: before?.enumerable ?? true,
    get() {
      const own = sandboxes.getStore()?.globals;
      return own?.has(name) ? own.get(name) : shared;
    },
    set(value: unknown) {
      const own = sandboxes.getStore()?.globals;
      if (own) own.set(name, value);
      else shared = value;
    },
  });
  return () => {
    if (before) Object.defineProperty(globalThis, name, 'value' in before ? { ...before, value: shared } : before);
    else Reflect.deleteProperty(globalThis, name);
  };
}

/** What a trial keeps to itself beside its modules: the globals that it assigns, and whatever it leaves running. */
export class Sandbox {
  readonly globals = new Map<PropertyKey, unknown>();
  /** What its modules see as `globalThis`. */
  readonly global: object;
  readonly #leftovers: (() => unknown)[] = [];

  constructor(split: (name: PropertyKey) => void) {
    const isHidden = (name: PropertyKey): boolean => addedGlobals.has(name) && !this.globals.has(name);
    const assign = (name: PropertyKey, value: unknown): boolean => {
      split(name);
      return Boolean(this.globals.set(name, value));
    };
    this.global = new Proxy(globalThis, {
      get: (real, name) => (isHidden(name) ? undefined : (this.globals.get(name) ?? Reflect.get(real, name))),
      has: (real, name) => !isHidden(name) && name in real,
      set: (_, name, value) => assign(name, value),
    });
  }

  readonly setInterval = ((...args: Parameters<typeof setInterval>) => {
    const timer = setInterval(...args);
    this.leave(() => clearInterval(timer));
    return timer;
  }) as typeof setInterval;

  run<Result>(work: () => Result): Result {
    return sandboxes.run(this, work);
  }

  leave(end: () => unknown): void {
    this.#leftovers.push(end);
  }

  /** Ends what the trial left running, as the end of a process would. */
  close(): void {
    for (const end of this.#leftovers.splice(0)) end();
  }
}

/** Node announces each of these as it starts. */
const ENDINGS = {
  child_process: ({ process }: { process: ChildProcess }) => process.pid !== undefined && process.kill(),
  worker_threads: ({ worker }: { worker: Worker }) => worker.terminate(),
  'tracing:net.server.listen:asyncStart': ({ server }: { server: Server }) => server.close(() => {}),
};

export interface Sandboxes {
  open(): Sandbox;
  close(): void;
}

export function startSandboxes(): Sandboxes {
  const leave = (end: () => unknown): unknown => currentContext() !== OURS && sandboxes.getStore()?.leave(end);
  const undos = Object.entries(ENDINGS).map(([channel, end]) => {
    const onStart = (started: unknown): unknown => leave(() => end(started as never));
    subscribe(channel, onStart);
    return (): unknown => unsubscribe(channel, onStart);
  });
  const onListener = (event: string, listener: () => void): unknown => leave(() => process.off(event, listener));
  process.on('newListener', onListener);
  undos.push(() => process.off('newListener', onListener));

  const splitNames = new Set<PropertyKey>();
  const split = (name: PropertyKey): void => {
    if (!splitNames.has(name)) undos.push(splitGlobal(name));
    splitNames.add(name);
  };
  return {
    open: () => new Sandbox(split),
    close() {
      for (const undo of undos.splice(0)) undo();
    },
  };
}
