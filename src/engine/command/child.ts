import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { LIMITS, megabytes } from '../../domain/limits.ts';
import type { ProxyAccess } from '../../traffic/proxy/proxy-server.ts';
import type { Responder } from '../../traffic/responder.ts';
import { cannotStart, describeExit } from './endings.ts';
import { OutputTail } from './output-tail.ts';

const STDERR_BYTES = 16 * 1024;
/** How long output may stay open after the process has ended: a daemon that it left behind can hold it for ever. */
const DRAIN_MS = 1000;

export interface ChildOptions {
  program: string;
  cwd: string;
  access: ProxyAccess;
  respond: Responder;
  setClock(now: number | undefined): unknown;
  /** Ends it with all its children. */
  kill(): void;
}

/** Pure ASCII, so that it reads the same whatever encoding the program assumes. */
function asciiJson(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[\u007f-\uffff]/g, escaped);
}

/** One of a pipeline's processes. Its children end with it. */
export class Child {
  /** Answers its requests. A worker has another for each trial. */
  respond: Responder;
  onOutput: (chunk: Buffer) => void = () => {};
  /** Resolves once its output has been read, to what went wrong, or to undefined if it exited with code 0. */
  readonly ended: Promise<string | undefined>;
  readonly access: ProxyAccess;
  readonly setClock: ChildOptions['setClock'];
  isRunning = true;
  readonly #process: ChildProcessWithoutNullStreams;
  readonly #kill: () => void;
  #log = new OutputTail(STDERR_BYTES);
  #outputBytes = 0;
  #failure: string | undefined;

  constructor(started: ChildProcessWithoutNullStreams, options: ChildOptions) {
    this.respond = options.respond;
    this.access = options.access;
    this.setClock = options.setClock;
    this.#process = started;
    this.#kill = options.kill;
    this.ended = new Promise<void>((resolve) => {
      started.on('error', ({ code, message }: NodeJS.ErrnoException) =>
        resolve(this.stop(cannotStart(code ?? message, options))),
      );
      started.on('close', () => resolve());
      started.on('exit', () => {
        this.stop();
        // The immediate lets output that is already waiting be read first, however busy this process was.
        const draining = setTimeout(() => setImmediate(resolve), DRAIN_MS);
        started.on('close', () => clearTimeout(draining));
      });
    }).then(() => {
      for (const stream of started.stdio ?? []) stream?.destroy();
      this.access.revoke();
      return this.#failure ?? describeExit(started, this.#log, options);
    });
    if (started.pid === undefined) return;
    // A program need not read its input.
    started.stdin.on('error', () => {});
    started.stderr.on('data', (chunk: Buffer) => this.log(chunk));
    started.stdout.on('data', (chunk: Buffer) => {
      this.#outputBytes += chunk.length;
      if (this.#outputBytes > LIMITS.bodyBytes) this.#flooded('output');
      else this.onOutput(chunk);
    });
  }

  send(input: unknown, { isLast = false } = {}): void {
    this.#outputBytes = 0;
    this.#process.stdin?.[isLast ? 'end' : 'write'](`${asciiJson(input)}\n`);
  }

  log(chunk: Buffer): void {
    this.#log.add(chunk);
    if (this.#log.total > LIMITS.bodyBytes) this.#flooded('error');
  }

  /** The end of what it has logged since this was last asked. */
  takeLog(): string {
    const text = this.#log.text();
    this.#log = new OutputTail(STDERR_BYTES);
    return text;
  }

  stop(failure?: string): void {
    this.isRunning = false;
    this.#failure ??= failure;
    this.#kill();
  }

  #flooded(stream: string): void {
    this.stop(
      `wrote over ${megabytes(LIMITS.bodyBytes)} to standard ${stream}, and was stopped. Send its log to a file.`,
    );
  }
}
