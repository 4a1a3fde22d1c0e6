import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { type HttpRequest, jsonResponse } from '../../domain/http.ts';
import { isOnHost } from '../../evidence/hosts.ts';
import { withoutTransportHeaders } from '../../evidence/redact-response.ts';
import type { LiveClient } from '../live/live-client.ts';
import type { Reply } from '../responder.ts';

/** The hosts that a scenario leaves out of its recording, such as tracing and telemetry. */
export class IgnoredHosts {
  readonly #patterns: readonly string[];
  readonly #client: LiveClient | undefined;

  /** Offline there is no client, and their requests get status 200 and `{}`. */
  constructor(patterns: readonly string[] = [], client?: LiveClient) {
    this.#patterns = patterns;
    this.#client = client;
  }

  offline(): IgnoredHosts {
    return new IgnoredHosts(this.#patterns);
  }

  covers(url: string): boolean {
    return this.#patterns.some((pattern) => isOnHost(new URL(url), pattern));
  }

  coversSocket(host: string, port: number | undefined): boolean {
    const address = `${host.includes(':') ? `[${host}]` : host}:${port}`;
    const urls = [`http://${address}`, `https://${address}`];
    return this.#patterns.includes(host) || urls.some((url) => URL.canParse(url) && this.covers(url));
  }

  async pass(request: HttpRequest, signal: AbortSignal = new AbortController().signal): Promise<Reply> {
    if (!this.#client) return jsonResponse({});
    const { status, headers, body } = await this.#client.send(request, signal);
    return {
      status,
      headers: withoutTransportHeaders(headers, request.method),
      body: await buffer(Readable.from(body)),
    };
  }
}
