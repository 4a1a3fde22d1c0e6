import { InputError, messageOf } from '../../domain/errors.ts';
import type { PipelineInput } from '../../domain/pipeline.ts';
import type { Responder } from '../../traffic/responder.ts';
import { attend, type CommandTrial } from './command-trial.ts';
import type { Launcher } from './launcher.ts';
import { loaded, pythonAnswer } from './python-worker.ts';
import { Worker } from './worker.ts';
import { WorkerPool } from './worker-pool.ts';

export interface WorkersOptions {
  command: string[];
  /** What messages call it. */
  name: string;
  /** Whether it is our own Python worker, which says when it has loaded, and wraps its answers. */
  isPython: boolean;
  isolate: boolean;
  /** Answers what a Python worker asks as it loads. */
  whileLoading: Responder;
}

/** Which workers a trial may use. */
export interface Seat {
  /** Stops one execution of the trials. The next execution has new workers, as it would in another command. */
  halt: AbortSignal;
  config: { name: string };
  hasClock: boolean;
  /** A trial that is run again is either `proved` on a new worker, or `probed` for what its first left behind. */
  rerun?: 'proved' | 'probed' | undefined;
}

export type RunTrial = (input: PipelineInput, trial: CommandTrial) => Promise<unknown>;

/** A pipeline whose processes each serve many trials, one at a time. */
export class Workers {
  readonly #launcher: Launcher;
  readonly #options: WorkersOptions;
  readonly #pools = new Map<unknown, WorkerPool>();
  readonly #halts = new WeakSet<AbortSignal>();
  #lastExecution: AbortSignal | undefined;
  #first: Worker | undefined;

  constructor(launcher: Launcher, options: WorkersOptions) {
    this.#launcher = launcher;
    this.#options = options;
  }

  /** Loads one now, so that a function which cannot load is one error, and not a failure of every trial. */
  async check(hasClock: boolean): Promise<{ forks: boolean }> {
    this.#first = await loaded(this.#launch(hasClock));
    return this.#first;
  }

  /** Waits for a worker, which is no part of a trial's own time. It never rejects: the trial does. */
  reserve(seat: Seat): Promise<RunTrial> {
    const { name } = this.#options;
    if (!this.#halts.has(seat.halt)) seat.halt.addEventListener('abort', () => this.close());
    this.#halts.add(seat.halt);
    const [execution, group] = this.#placeOf(seat);
    const pool = this.#pools.get(execution) ?? this.#openPool(execution, seat);
    return pool.acquire(group).then(
      (worker) => (input, trial) => this.#run(worker, input, trial).finally(() => pool.release(worker)),
      (error: unknown) => () => Promise.reject(new Error(`${name} ${messageOf(error)}`)),
    );
  }

  close(): void {
    for (const pool of this.#pools.values()) pool.close();
    this.#pools.clear();
  }

  #placeOf({ halt, config, hasClock, rerun }: Seat): [execution: unknown, group: unknown] {
    // Under `isolate` a trial leaves nothing behind, so any worker will do.
    if (this.#options.isolate) return [hasClock, 'any'];
    if (rerun === 'proved') return [halt, config.name];
    if (!rerun) this.#lastExecution = halt;
    return [this.#lastExecution, config];
  }

  #openPool(execution: unknown, { hasClock, rerun }: Seat): WorkerPool {
    if (!rerun) for (const earlier of this.#pools.values()) earlier.stopIdle();
    const { isPython } = this.#options;
    const pool = new WorkerPool(async () => (isPython ? loaded(this.#launch(hasClock)) : this.#launch(hasClock)));
    if (this.#first) pool.release(this.#first);
    this.#first = undefined;
    this.#pools.set(execution, pool);
    return pool;
  }

  #launch(hasClock: boolean): Worker {
    const { command, whileLoading } = this.#options;
    return new Worker(this.#launcher.launch(command, whileLoading, hasClock ? { now: undefined } : undefined));
  }

  async #run(worker: Worker, input: PipelineInput, trial: CommandTrial): Promise<unknown> {
    const { name, isPython, isolate } = this.#options;
    const ask = async (): Promise<unknown> => {
      worker.child.setClock(trial.now);
      worker.child.send(input);
      return isPython ? (await pythonAnswer(worker)).result : worker.answer();
    };
    trial.signal.throwIfAborted();
    const result = await attend(this.#launcher, name, () => worker.child, trial, ask).finally(() => {
      if (isolate && !worker.forks) worker.child.stop();
    });
    if (worker.surplus === undefined) return result;
    throw new InputError(
      `${name} printed more lines of JSON than it was given trials, so one trial could get another's result. Send its log to standard error. The extra line was: ${worker.surplus}`,
    );
  }
}
