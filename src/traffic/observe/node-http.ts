import { ClientRequest, type IncomingMessage } from 'node:http';
import { headerMap, Observation, type ObservedExchange, type RequestHead } from './observation.ts';

/** Undefined for a request that no observation made. */
const exchanges = new WeakMap<ClientRequest, ObservedExchange | undefined>();
let installed = false;

/** Calls `listener` before each call of one object's method. Unlike an event listener, this changes no default. */
function tap(holder: object, name: string, listener: (...args: never[]) => void): void {
  const real = Reflect.get(holder, name);
  Reflect.set(holder, name, function (this: unknown, ...args: never[]) {
    Reflect.apply(listener, this, args);
    return Reflect.apply(real, this, args);
  });
}

function describe(request: ClientRequest): RequestHead {
  const headers = headerMap(Object.entries(request.getHeaders()));
  // A request to a proxy has the whole URL as its path.
  const origin = request.path.startsWith('/') ? `${request.protocol}//${headers.host ?? request.host}` : '';
  return { method: request.method, url: new URL(origin + request.path).href, headers };
}

function followResponse(response: IncomingMessage, exchange: ObservedExchange): void {
  exchange.answer(response.statusCode ?? 0, headerMap(Object.entries(response.headers)));
  tap(response, 'push', (chunk: Buffer | null) => (chunk ? exchange.add('received', chunk) : exchange.end()));
  tap(response, 'destroy', (error?: Error) => error && exchange.fail(error));
}

function follow(request: ClientRequest, observation: Observation): ObservedExchange | undefined {
  const exchange = request.hasHeader('upgrade') ? undefined : observation.begin(() => describe(request));
  if (!exchange) return undefined;
  tap(request, 'emit', (event: string, value: never) => {
    if (event === 'response') observation.attempt(() => followResponse(value, exchange));
    else if (event === 'error') exchange.fail(value);
    else if (event === 'close') exchange.abandon();
  });
  // The client's own hanging up would otherwise read as a connection that was reset.
  tap(request, 'destroy', () => exchange.abandon());
  return exchange;
}

function onWrite(this: ClientRequest, chunk: unknown, encoding: unknown): void {
  const observation = Observation.current();
  if (observation && !exchanges.has(this)) exchanges.set(this, follow(this, observation));
  if (typeof chunk !== 'string' && !(chunk instanceof Uint8Array)) return;
  const named = typeof encoding === 'string' && Buffer.isEncoding(encoding) ? encoding : undefined;
  exchanges.get(this)?.add('sent', chunk, named);
}

/** Lets observations see `node:http` and `node:https`, and so axios, got and node-fetch, on their own agents. */
export function observeNodeHttp(): void {
  if (installed) return;
  installed = true;
  tap(ClientRequest.prototype, 'write', onWrite);
  tap(ClientRequest.prototype, 'end', onWrite);
}
