import { setImmediate as nextTurn } from 'node:timers/promises';
import { tryParseJson } from '../../domain/json.ts';
import { megabytes } from '../../domain/limits.ts';
import type { Child } from './child.ts';
import { RESULT_BYTES } from './command-trial.ts';
import { quoted } from './endings.ts';

const NEWLINE = 0x0a;
const HOW_TO_ANSWER = 'A worker stays up, and prints one line of JSON for each line that it reads.';
/** Not JSON, yet surely meant as a result. Any other such line is a log. */
const BAD_RESULT = /^(\{|(None|nan|NaN|undefined)$)/;

/** A process that answers each line of its input with a line of JSON. */
export class Worker {
  readonly child: Child;
  /** What its last trial's configuration was. Undefined until it has run one. */
  group: unknown;
  /** Whether each trial runs in a copy of it, and so leaves nothing behind. */
  forks = false;
  /** A result that no trial was waiting for. Some trial before it may have been given another's. */
  surplus: string | undefined;
  #waiting: { resolve(answer: unknown): void; reject(error: Error): void } | undefined;
  #partial: Buffer[] = [];

  constructor(child: Child) {
    this.child = child;
    child.onOutput = (chunk) => this.#read(chunk);
    void child.ended.then((failure = `exited before it gave a result. ${HOW_TO_ANSWER}`) =>
      this.#waiting?.reject(new Error(failure)),
    );
  }

  /** Its next line of JSON. */
  async answer(): Promise<unknown> {
    const answer = await new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
      if (!this.child.isRunning) void this.child.ended.then((failure) => reject(new Error(failure ?? HOW_TO_ANSWER)));
    });
    // What it wrote to standard error before that is waiting in another pipe.
    await nextTurn();
    return answer;
  }

  #read(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.#take(Buffer.concat([...this.#partial.splice(0), chunk.subarray(start, end + 1)]));
      start = end + 1;
    }
    if (start < chunk.length) this.#partial.push(chunk.subarray(start));
  }

  #take(bytes: Buffer): void {
    const text = bytes.toString().trim();
    // A progress bar may have been drawn on the same line.
    const line = text.slice(text.lastIndexOf('\r') + 1);
    const answer = tryParseJson(line);
    if (bytes.length > RESULT_BYTES) this.#fail(`printed a line of over ${megabytes(RESULT_BYTES)}.`);
    else if (answer !== undefined) this.#deliver(answer, line);
    else if (this.#waiting && BAD_RESULT.test(line)) this.#fail(`printed a result that is not JSON: ${quoted(line)}`);
    else this.child.log(bytes);
  }

  #fail(reason: string): void {
    this.child.stop(reason);
    this.#waiting?.reject(new Error(reason));
  }

  #deliver(answer: unknown, line: string): void {
    if (!this.#waiting) this.surplus ??= quoted(line);
    this.#waiting?.resolve(answer);
    this.#waiting = undefined;
  }
}
