import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { MEGABYTE } from '../domain/limits.ts';
import { lastChecksum } from './evidence-rows.ts';
import type { Delivery, Orders } from './read-ahead-thread.ts';
import type { Recording } from './recording.ts';

/** In a smaller recording, the thread would cost more to start than it saves. */
const LEAST_FILE_BYTES = 4 * MEGABYTE;
/** Waking the thread is a system call. */
const QUESTIONS_A_WAKING = 8;

/**
 * Reading, unpacking and checking evidence is a third of a replay, so a second thread does it for the questions that are
 * about to run. Nothing waits for it: what it has not delivered is read as usual, and damage is reported there.
 */
export class ReadAhead {
  readonly #recording: Recording;
  readonly #channel = new MessageChannel();
  readonly #started = new Int32Array(new SharedArrayBuffer(4));
  readonly #questions: string[];
  readonly #thread: Worker;
  readonly #ended: Promise<unknown>;

  static isWorthwhile({ path }: Recording): boolean {
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    return size >= LEAST_FILE_BYTES && availableParallelism() > 1;
  }

  constructor(recording: Recording, questions: string[]) {
    this.#recording = recording;
    this.#questions = questions;
    const port = this.#channel.port2;
    const steadyAt = recording.digests && lastChecksum(recording.sql);
    this.#thread = new Worker(new URL('read-ahead-thread.js', import.meta.url), {
      workerData: { path: resolve(recording.path), questions, started: this.#started, port, steadyAt } satisfies Orders,
      transferList: [port],
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 1 },
    });
    this.#thread.on('error', () => {}).unref();
    this.#ended = new Promise((ended) => this.#thread.once('exit', ended));
  }

  /** Call it as each question starts, in their order. The recording holds its evidence until the result is called. */
  start(at: number): () => void {
    this.#advance(Math.max(at + 1, Atomics.load(this.#started, 0)));
    let delivery: Delivery | undefined;
    do delivery = receiveMessageOnPort(this.#channel.port1)?.message;
    while (delivery && delivery.at < at);
    if (!delivery) return () => {};
    const { sizes, bytes, evidence } = delivery;
    const { bodies, exchanges, digests } = this.#recording;
    const question = this.#questions[delivery.at] as string;
    if (evidence) digests?.set(question, evidence.digest);
    const byHash = new Map<string, Buffer>();
    let end = 0;
    for (const [hash, size] of sizes) {
      byHash.set(hash, Buffer.from(bytes, end, size));
      end += size;
    }
    const dropBodies = bodies.checked.add(byHash);
    const dropRows = evidence && exchanges.checked.add({ question, samples: evidence.exchanges });
    return () => {
      dropBodies();
      dropRows?.();
    };
  }

  /**
   * Await it before the recording is closed, as a writer cannot fold its log back in with a reader attached. The thread
   * is left to end by itself, since ending it inside SQLite's driver can abort the process.
   */
  async close(): Promise<void> {
    this.#advance(this.#questions.length);
    this.#thread.ref();
    await this.#ended;
    this.#channel.port1.close();
  }

  #advance(started: number): void {
    Atomics.store(this.#started, 0, started);
    if (started % QUESTIONS_A_WAKING === 0 || started === this.#questions.length) Atomics.notify(this.#started, 0);
  }
}
