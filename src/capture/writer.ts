import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../domain/errors.ts';
import { LIMITS, megabytes } from '../domain/limits.ts';
import type { CapturedTrial } from './captured-trial.ts';
import type { FromWriter, WriterData } from './writer-thread.ts';

export interface CaptureCounts {
  /** In the recording. */
  stored: number;
  /** In memory, until the recording can be written. */
  waiting: number;
  /** Not kept, since the same question had been captured that day, or has resolved. */
  repeated: number;
  /** Lost, each with a call of `onError`. */
  dropped: number;
}

const STORE_EVERY_MS = 2000;
/** A trial's own rows, beside its bodies. */
const TRIAL_BYTES = 2000;

const sizeOf = ({ exchanges }: CapturedTrial): number =>
  exchanges.reduce(
    (bytes, { requestBody, responseBody }) => bytes + requestBody.length + responseBody.length,
    TRIAL_BYTES,
  );

/** Hands trials to the thread that stores them, and bounds the memory of those that must wait. It never throws. */
export class Writer {
  readonly counts: CaptureCounts = { stored: 0, waiting: 0, repeated: 0, dropped: 0 };
  readonly #thread: Worker;
  readonly #report: (message: string) => void;
  #bytes = 0;
  #timer: NodeJS.Timeout | undefined;
  #storing: Promise<void> = Promise.resolve();
  #stopped: string | undefined;

  constructor(workerData: WriterData, report: (message: string) => void) {
    this.#report = report;
    // The service's own flags, such as a loader or an agent, are not for this thread.
    this.#thread = new Worker(new URL('writer-thread.js', import.meta.url), { workerData, execArgv: [] });
    this.#thread.on('error', (error) => (this.#stopped = `its writer stopped (${messageOf(error)})`)).unref();
  }

  add(trial: CapturedTrial): void {
    const bytes = sizeOf(trial);
    const isFull = this.#bytes + bytes > LIMITS.captureBytes;
    const fault = isFull ? `${megabytes(LIMITS.captureBytes)} are waiting to be written` : this.#stopped;
    if (fault) {
      this.drop(fault);
      return;
    }
    this.#thread.postMessage(trial);
    this.#bytes += bytes;
    this.counts.waiting++;
    this.#schedule();
  }

  drop(why: string, count = 1): void {
    this.counts.dropped += count;
    this.#report(`${count === 1 ? 'A call was' : `${count} calls were`} not captured: ${why.replace(/\.$/, '')}.`);
  }

  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#storing = this.#storing.then(() => this.#store());
    return this.#storing;
  }

  async close(): Promise<void> {
    await this.flush();
    clearTimeout(this.#timer);
    this.#stopped ??= 'the capture was closed before the recording could be written';
    await this.#thread.terminate();
    if (this.counts.waiting > 0) this.drop(this.#stopped, this.counts.waiting);
    this.counts.waiting = 0;
  }

  #schedule(): void {
    this.#timer ??= setTimeout(() => this.flush(), STORE_EVERY_MS).unref();
  }

  async #store(): Promise<void> {
    const [trials, bytes] = [this.counts.waiting, this.#bytes];
    if (trials === 0 || this.#stopped) return;
    this.#thread.ref();
    this.#thread.postMessage('store');
    const [answer] = (await once(this.#thread, 'message').catch((error) => [{ error: messageOf(error) }])) as [
      FromWriter,
    ];
    this.#thread.unref();
    if ('error' in answer) {
      this.#report(`Captured calls are waiting in memory, and will be tried again. ${answer.error}`);
      this.#schedule();
      return;
    }
    this.#bytes -= bytes;
    this.counts.waiting -= trials;
    this.counts.stored += answer.stored;
    this.counts.repeated += trials - answer.stored;
  }
}
