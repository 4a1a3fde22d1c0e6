import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { stringifyExact, tryParseExact } from '../../domain/exact-json.ts';
import { quote } from '../../providers/complaint.ts';
import { inContext, OURS } from '../trial-context.ts';
import { LiveServer } from './live-server.ts';
import { answerToServer, failed, type Launch, type McpMessage, type StdioPeer } from './message.ts';

/** Requests written as lines, each waiting for the line that answers it. */
export class PendingRequests {
  readonly #waiting = new Map<McpMessage['id'], (answer: McpMessage) => void>();

  send(message: McpMessage, write: (line: string) => void): Promise<McpMessage> {
    return new Promise((resolve) => {
      if (message.id === undefined) resolve({});
      else this.#waiting.set(message.id, resolve);
      write(`${stringifyExact(message)}\n`);
    });
  }

  /** Whether the message was the answer to one of them. */
  take(message: McpMessage): boolean {
    if (message.method !== undefined) return false;
    this.#waiting.get(message.id)?.(message);
    return this.#waiting.delete(message.id);
  }

  failAll(reason: string): void {
    for (const id of this.#waiting.keys()) this.take({ id, ...failed(reason) });
  }
}

/** A stdio server that is started when a request first goes live. A replay never starts it. */
export class StdioServer implements StdioPeer {
  readonly launch: Launch;
  readonly #live = new LiveServer();
  #running: { child: ChildProcessWithoutNullStreams; pending: PendingRequests } | undefined;

  constructor(launch: Launch) {
    this.launch = launch;
  }

  greet(message: McpMessage): void {
    this.#live.greeting = message;
  }

  ask(message: McpMessage, signal: AbortSignal): Promise<McpMessage> {
    const send = (each: McpMessage): Promise<McpMessage> => {
      this.#running ??= inContext(OURS, () => this.#start());
      const { child, pending } = this.#running;
      return pending.send(each, (line) => child.stdin.write(line));
    };
    return this.#live.ask(message, send, signal);
  }

  stop(): void {
    this.#running?.child.stdin.end();
    this.#running?.child.kill();
    this.#running = undefined;
    this.#live.reset();
  }

  #start(): { child: ChildProcessWithoutNullStreams; pending: PendingRequests } {
    const { command, cwd, env } = this.launch;
    const [program = '', ...args] = command;
    const child = spawn(program, args, { cwd, env, windowsHide: true });
    const pending = new PendingRequests();
    let complaint = '';
    const ended = (how: string): void => {
      if (this.#running?.child === child) this.stop();
      pending.failAll(`The MCP server "${program}" ${how}`);
    };
    createInterface({ input: child.stderr }).on('line', (line) => {
      if (/error|exception/i.test(line) || !/error|exception/i.test(complaint)) complaint = line || complaint;
    });
    createInterface({ input: child.stdout }).on('line', (line) => {
      const message: McpMessage = tryParseExact(line) ?? {};
      if (!pending.take(message) && message.method && message.id !== undefined)
        child.stdin.write(`${stringifyExact(answerToServer(message))}\n`);
    });
    child.stdin.on('error', () => {});
    child.on('error', ({ message }) => ended(`could not start: ${message}`));
    child.on('close', (code, signal) => ended(`ended (${signal ?? `code ${code}`}). ${quote(complaint)}`.trim()));
    return { child, pending };
  }
}
