import type { Dispatcher } from 'undici';
import type { HeaderMap, HttpRequest } from '../../domain/http.ts';
import { isOnHost } from '../../evidence/hosts.ts';
import { usersEnvironment } from '../interception.ts';
import { inContext, OURS } from '../trial-context.ts';
import { decodeBody } from './decode-body.ts';
import { type HostLimit, HostPace } from './host-pace.ts';

export interface LiveSettings {
  /** From the origin that a pipeline names, to the one that really answers. */
  routes?: Record<string, string> | undefined;
  /** By host. */
  limits?: Record<string, HostLimit> | undefined;
}

/** Read `body` to its end, or abort the request. */
export interface LiveResponse {
  status: number;
  headers: HeaderMap;
  body: AsyncIterable<Buffer> | Iterable<Buffer>;
}

/** These describe the client's connection to us, not ours to the server. */
const HOP_HEADER =
  /^(host|connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect|content-length|x-interceptors-.*)$/;

const LOOPBACK = /^(127\.|localhost$|\[::1\]$)/;

/** `direct` hosts are reached without the user's proxy. */
async function openDispatcher(direct: string[]): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await import('undici');
  const variable = (name: string): string | undefined => {
    const environment = usersEnvironment();
    return environment[name] || environment[name.toUpperCase()] || undefined;
  };
  const [httpProxy, httpsProxy] = ['http_proxy', 'https_proxy'].map((name) =>
    variable(name)?.replace(/^(?!\w+:\/\/)/, 'http://'),
  );
  const exempt = variable('no_proxy') ?? '';
  // The trial's time limit is the only one: a reasoning model may think for many minutes.
  const noTimeouts = { headersTimeout: 0, bodyTimeout: 0 };
  if (exempt === '*' || (!httpProxy && !httpsProxy)) return new Agent(noTimeouts);
  return new EnvHttpProxyAgent({
    ...noTimeouts,
    httpProxy,
    httpsProxy,
    noProxy: [exempt, ...direct].join(),
    proxyTunnel: false,
  });
}

function flatten(headers: Dispatcher.ResponseData['headers']): HeaderMap {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value = '']) => [
      name,
      [value].flat().join(name === 'set-cookie' ? '\n' : ', '),
    ]),
  );
}

/** The only way to the network. It follows no redirect, since each hop is an exchange, and verifies certificates. */
export class LiveClient {
  readonly #routes: Map<string, string>;
  readonly #limits: [string, HostLimit][];
  readonly #paces = new Map<string, HostPace>();
  #dispatcher: Promise<Dispatcher> | undefined;

  constructor({ routes = {}, limits = {} }: LiveSettings = {}) {
    this.#routes = new Map(Object.entries(routes).map(([from, to]) => [new URL(from).origin, new URL(to).origin]));
    this.#limits = Object.entries(limits);
  }

  send(request: HttpRequest, signal: AbortSignal): Promise<LiveResponse> {
    return inContext(OURS, () => this.#send(request, signal));
  }

  async close(): Promise<void> {
    await (await this.#dispatcher)?.destroy();
  }

  async #send({ method, url: href, headers: given, body }: HttpRequest, signal: AbortSignal): Promise<LiveResponse> {
    const url = new URL(href);
    const kept = Object.entries(given).filter(([name]) => !HOP_HEADER.test(name));
    // Bodies are served decoded, so a range or a length must be of the decoded body.
    const measuresBody = given.range !== undefined || method === 'HEAD';
    this.#dispatcher ??= openDispatcher(this.#loopbackRoutes());
    const dispatcher = await this.#dispatcher;
    const pace = this.#paceOf(url);
    await pace.enter(signal);
    try {
      const response = await dispatcher.request({
        origin: this.#routes.get(url.origin) ?? url.origin,
        path: url.pathname + url.search,
        method,
        headers: {
          accept: '*/*',
          'user-agent': 'node',
          ...Object.fromEntries(kept),
          'accept-encoding': measuresBody ? 'identity' : 'gzip, deflate, br',
        },
        body: body.length > 0 ? body : null,
        signal,
      });
      // Whoever reads the body gets its error; this only keeps an unread one from crashing the process.
      response.body.on('error', () => {}).once('close', () => pace.leave());
      const headers = flatten(response.headers);
      pace.applyRetryAfter(response.statusCode, headers);
      return { status: response.statusCode, headers, body: decodeBody(response.body, headers['content-encoding']) };
    } catch (error) {
      pace.leave();
      throw error;
    }
  }

  /** No proxy can reach a server on this machine. */
  #loopbackRoutes(): string[] {
    return [...this.#routes.values()]
      .map((origin) => new URL(origin))
      .filter(({ hostname }) => LOOPBACK.test(hostname))
      .map(({ host }) => host);
  }

  #paceOf(url: URL): HostPace {
    const [host, limit] = this.#limits.find(([pattern]) => isOnHost(url, pattern)) ?? [url.host, undefined];
    const pace = this.#paces.get(host) ?? new HostPace(limit);
    this.#paces.set(host, pace);
    return pace;
  }
}
