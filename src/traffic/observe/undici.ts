import type { Dispatcher } from 'undici';
import { pairsOf, SLOTS, urlOf } from '../undici-options.ts';
import { headerMap, Observation, type ObservedExchange } from './observation.ts';

type Options = Dispatcher.DispatchOptions;
type Handler = Dispatcher.DispatchHandler;
type Dispatch = (options: Options, handler: Handler) => boolean;

const watched = new WeakSet<object>();

async function* copying(body: AsyncIterable<Uint8Array | string>, exchange: ObservedExchange): AsyncGenerator<unknown> {
  for await (const chunk of body) {
    exchange.add('sent', chunk);
    yield chunk;
  }
}

function withCopiedBody(options: Options, exchange: ObservedExchange): Options {
  const { body } = options;
  if (!body) return options;
  if (typeof body === 'string' || body instanceof Uint8Array) {
    exchange.add('sent', body);
    return options;
  }
  if (Symbol.asyncIterator in body) return { ...options, body: copying(body, exchange) as unknown as Options['body'] };
  throw new Error("a form or a Blob was given to undici's `request`. Send it with `fetch`");
}

/** A handler has either the callbacks of undici 6 or those of undici 7. */
function listeners(exchange: ObservedExchange): Handler {
  return {
    onHeaders(status, raw) {
      const text = raw.map((part) => part.toString('latin1'));
      exchange.answer(status, headerMap(pairsOf({ headers: text })));
      return true;
    },
    onData(chunk) {
      exchange.add('received', chunk);
      return true;
    },
    onComplete: () => exchange.end(),
    onError: (error) => exchange.fail(error),
    onResponseStart: (_, status, headers) => exchange.answer(status, headerMap(Object.entries(headers))),
    onResponseData: (_, chunk) => exchange.add('received', chunk),
    onResponseEnd: () => exchange.end(),
    onResponseError: (_, error) => exchange.fail(error),
  };
}

function tapped(handler: Handler, ours: Handler, observation: Observation): Handler {
  return new Proxy(handler, {
    get(target, name) {
      const theirs = Reflect.get(target, name);
      if (typeof theirs !== 'function') return theirs;
      return (...args: unknown[]) => {
        observation.attempt(() => Object.hasOwn(ours, name) && Reflect.get(ours, name)(...args));
        return Reflect.apply(theirs, target, args);
      };
    },
  });
}

function watch(dispatcher: { dispatch: Dispatch }): void {
  const real = dispatcher.dispatch;
  dispatcher.dispatch = function (options, handler) {
    const observation = options.upgrade ? undefined : Observation.current();
    const exchange = observation?.begin(() => ({
      method: options.method,
      url: urlOf(options),
      headers: headerMap(pairsOf(options)),
    }));
    if (!observation || !exchange) return real.call(this, options, handler);
    const copied = observation.attempt(() => withCopiedBody(options, exchange)) ?? options;
    // One slot's dispatcher may hand the request to the other's, which must not copy it again.
    return Observation.outside(() => real.call(this, copied, tapped(handler, listeners(exchange), observation)));
  };
}

/** Lets observations see `fetch` and the undici package. Call it before each, as the dispatcher can be replaced. */
export function observeUndici(): void {
  // Node loads its own undici, which fills the slot, only when something of it is first used.
  void Headers.name;
  for (const slot of SLOTS) {
    const dispatcher = Reflect.get(globalThis, slot);
    if (!dispatcher || watched.has(dispatcher)) continue;
    watched.add(dispatcher);
    watch(dispatcher);
  }
}
