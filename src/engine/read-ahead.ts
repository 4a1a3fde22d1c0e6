import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { MEGABYTE } from '../domain/limits.ts';
import type { Recording } from '../store/recording.ts';
import { inContext, OURS } from '../traffic/trial-context.ts';
import type { Packed, Unpacked } from './unpack-thread.ts';

/** In a smaller recording, the thread would cost more to start than it saves. */
const LEAST_FILE_BYTES = 4 * MEGABYTE;
const MOST_BYTES_A_QUESTION = MEGABYTE;

/**
 * Unpacking and hashing bodies is a quarter of a replay, so a second thread does it for the questions that are about to
 * run. Nothing waits for it: a body that it has not delivered is read as usual.
 */
export class ReadAhead {
  readonly #recording: Recording;
  readonly #channel = new MessageChannel();
  readonly #thread: Worker;
  /** By question, from when it is asked for until it has run: the hashes that are held for it. */
  readonly #held = new Map<string, string[]>();

  static isWorthwhile({ path }: Recording): boolean {
    return availableParallelism() > 1 && (statSync(path, { throwIfNoEntry: false })?.size ?? 0) >= LEAST_FILE_BYTES;
  }

  constructor(recording: Recording) {
    this.#recording = recording;
    const port = this.#channel.port2;
    const options = {
      workerData: port,
      transferList: [port],
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 1 },
    };
    this.#thread = inContext(OURS, () => new Worker(new URL('unpack-thread.js', import.meta.url), options));
    this.#thread.on('error', () => {}).unref();
  }

  expect(question: string): void {
    const rows = this.#recording.bodies.packedEvidenceOf(question, MOST_BYTES_A_QUESTION);
    this.#held.set(question, []);
    this.#channel.port1.postMessage({ question, rows } satisfies Packed);
  }

  /** Hands the recording whatever has been unpacked so far. */
  collect(): void {
    const next = (): Unpacked | undefined => receiveMessageOnPort(this.#channel.port1)?.message;
    for (let unpacked = next(); unpacked; unpacked = next()) {
      const hashes = this.#held.get(unpacked.question);
      let at = 0;
      for (const [hash, size] of hashes ? unpacked.sizes : []) {
        this.#recording.bodies.checked.set(hash, Buffer.from(unpacked.bytes, at, size));
        hashes?.push(hash);
        at += size;
      }
    }
  }

  release(question: string): void {
    for (const hash of this.#held.get(question) ?? []) this.#recording.bodies.checked.delete(hash);
    this.#held.delete(question);
  }

  close(): void {
    this.#recording.bodies.checked.clear();
    this.#channel.port1.close();
    void this.#thread.terminate();
  }
}
