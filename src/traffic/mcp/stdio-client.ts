import { messageOf } from '../../domain/errors.ts';
import { stringifyExact, tryParseExact } from '../../domain/exact-json.ts';
import type { Responder } from '../responder.ts';
import { failed, MCP_ORIGIN, type McpMessage, type StdioPeer } from './message.ts';

/** Plays a stdio server to its client: each request goes to a responder, as if it had been posted. */
export class StdioClient {
  readonly #server: StdioPeer;
  readonly #write: (line: string) => void;
  readonly #running = new Map<unknown, AbortController>();

  constructor(server: StdioPeer, write: (line: string) => void) {
    this.#server = server;
    this.#write = write;
  }

  /** With no responder, the real server answers. */
  async receive(line: string, respond: Responder | undefined): Promise<void> {
    const message: McpMessage = tryParseExact(line) ?? {};
    const { id, method, params } = message;
    if (method === 'notifications/cancelled') this.#running.get(params?.requestId)?.abort();
    if (method === undefined || id === undefined) return;
    if (method === 'initialize') this.#server.greet?.(message);
    const cancelling = new AbortController();
    this.#running.set(id, cancelling);
    const { signal } = cancelling;
    const answering = respond ? this.#served(line, respond, signal) : this.#server.ask(message, signal);
    const answer = await answering.catch((error: unknown) => failed(messageOf(error)));
    this.#running.delete(id);
    if (!signal.aborted) this.#write(`${stringifyExact({ ...answer, jsonrpc: '2.0', id })}\n`);
  }

  async #served(line: string, respond: Responder, signal: AbortSignal): Promise<McpMessage> {
    const request = { method: 'POST', url: MCP_ORIGIN, headers: {}, body: Buffer.from(line) };
    const { body } = await respond(request, { signal, stdio: this.#server });
    return tryParseExact(String(body)) as McpMessage;
  }
}
