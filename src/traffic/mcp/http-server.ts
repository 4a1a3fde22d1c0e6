import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { stringifyExact, tryParseExact } from '../../domain/exact-json.ts';
import { type HttpRequest, type HttpResponse, NO_BODY } from '../../domain/http.ts';
import type { LiveClient, LiveResponse } from '../live/live-client.ts';
import { LiveServer } from './live-server.ts';
import { answerToServer, failed, type McpMessage, SESSION_HEADER, VERSION_HEADER } from './message.ts';

const OLD_TRANSPORT = 'The server speaks the old HTTP+SSE transport, which cannot be recorded. Use Streamable HTTP.';

/** The server turned a request away before MCP could answer it. */
export class HttpRefusal extends Error {
  readonly response: HttpResponse;

  constructor(response: HttpResponse) {
    super(`HTTP ${response.status}`);
    this.response = response;
  }
}

async function* messagesIn(body: LiveResponse['body']): AsyncGenerator<McpMessage> {
  let rest = '';
  for await (const text of Readable.from(body, { objectMode: false }).setEncoding('utf8')) {
    const events = (rest + text).split(/\r?\n\r?\n/);
    rest = events.pop() ?? '';
    for (const event of events) {
      const data = event.split(/\r?\n/).flatMap((line) => (line.startsWith('data:') ? line.slice(5) : []));
      yield tryParseExact(data.join('\n')) ?? {};
    }
  }
}

/** Our own session with a server over Streamable HTTP. */
export class HttpServer {
  readonly #client: LiveClient;
  readonly #live = new LiveServer();
  #session: string | undefined;

  /** `session` is one that the client had already opened for itself. */
  constructor(client: LiveClient, { greeting, session }: { greeting?: McpMessage; session?: string | undefined }) {
    this.#client = client;
    this.#live.greeting = greeting;
    this.#session = session;
  }

  /** `request` is the client's, for its address and its credentials. */
  ask(request: HttpRequest, message: McpMessage, signal: AbortSignal): Promise<McpMessage> {
    return this.#live.ask(message, (each, stop) => this.#send(request, each, stop), signal);
  }

  async close(request: HttpRequest): Promise<void> {
    if (!this.#session) return;
    const response = await this.#fetch({ ...request, body: NO_BODY }, AbortSignal.timeout(5000));
    await buffer(Readable.from(response.body));
  }

  async #fetch(request: HttpRequest, signal: AbortSignal, mayFollow = true): Promise<LiveResponse> {
    const { [SESSION_HEADER]: _, ...given } = request.headers;
    const headers = this.#session ? { ...given, [SESSION_HEADER]: this.#session } : given;
    const response = await this.#client.send({ ...request, headers }, signal);
    // Python's servers redirect /mcp to /mcp/.
    const next = new URL(response.headers.location ?? '', request.url);
    if (!mayFollow || ![307, 308].includes(response.status) || next.origin !== new URL(request.url).origin)
      return response;
    await buffer(Readable.from(response.body));
    return this.#fetch({ ...request, url: next.href }, signal, false);
  }

  async #send(request: HttpRequest, message: McpMessage, signal = new AbortController().signal): Promise<McpMessage> {
    const headers = { ...request.headers };
    if (message.method === 'initialize') {
      this.#session = undefined;
      delete headers[VERSION_HEADER];
    }
    const response = await this.#fetch({ ...request, headers, body: Buffer.from(stringifyExact(message)) }, signal);
    this.#session ??= response.headers[SESSION_HEADER];
    if (response.status === 404) this.#live.reset();
    if (response.status === 200 && response.headers['content-type']?.includes('text/event-stream'))
      return this.#answerIn(response, request, message);
    const body = await buffer(Readable.from(response.body));
    if (response.status >= 300) throw new HttpRefusal({ ...response, body });
    return (
      tryParseExact(body.toString()) ??
      failed(response.status === 202 ? OLD_TRANSPORT : 'The server did not answer in JSON.')
    );
  }

  async #answerIn({ body }: LiveResponse, request: HttpRequest, { id }: McpMessage): Promise<McpMessage> {
    for await (const message of messagesIn(body)) {
      if (message.method === undefined && message.id === id) return message;
      if (message.method && message.id !== undefined) await this.#send(request, answerToServer(message));
    }
    return failed('The server ended its stream without an answer.');
  }
}
