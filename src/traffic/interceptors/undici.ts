import { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import type { Dispatcher } from 'undici';
import type { HttpRequest } from '../../domain/http.ts';
import { answer } from '../handler.ts';
import type { TrialContext } from '../trial-context.ts';
import { pairsOf, SLOTS, urlOf } from '../undici-options.ts';
import { readRequest } from '../web-messages.ts';
import type { Interceptor } from './interceptor.ts';

type Options = Dispatcher.DispatchOptions;
type Handler = Dispatcher.DispatchHandler;
type Dispatch = (options: Options, handler: Handler) => boolean;

const BUILT_ON_DISPATCH = ['request', 'stream', 'pipeline', 'connect', 'upgrade', 'compose'];

const undici = (): typeof import('undici') => createRequire(import.meta.url)('undici');

async function toRequest(options: Options): Promise<HttpRequest> {
  const url = urlOf(options);
  const body = options.body as RequestInit['body'];
  const headers = pairsOf(options).flatMap(([name, value]) => [value ?? []].flat().map((one) => [`${name}`, `${one}`]));
  // A Request refuses a GET with a body, and TRACE; undici sends both.
  const asPost = await readRequest(new Request(url, { method: 'POST', headers, body, duplex: 'half' }));
  return { ...asPost, method: options.method };
}

/** A handler has either the callbacks of undici 6 or those of undici 7; each pair of calls here reaches one of them. */
async function deliver(options: Options, handler: Handler, context: TrialContext): Promise<void> {
  const abort = new AbortController();
  const ignore = (): void => {};
  const controller = {
    aborted: false,
    paused: false,
    reason: null,
    pause: ignore,
    resume: ignore,
    abort: (reason?: Error) => abort.abort(reason),
  };
  const [current, legacy] = handler.onRequestStart ? [handler, undefined] : [undefined, handler];
  try {
    current?.onRequestStart?.(controller, {});
    legacy?.onConnect?.(controller.abort);
    abort.signal.throwIfAborted();
    const response = await answer(await toRequest(options), context.respond, abort.signal);
    abort.signal.throwIfAborted();
    const cookies = response.headers.getSetCookie();
    const headers = { ...Object.fromEntries(response.headers), ...(cookies.length > 0 && { 'set-cookie': cookies }) };
    const rawHeaders = [...response.headers].flat().map((text) => Buffer.from(text, 'latin1'));
    current?.onResponseStart?.(
      Object.assign(controller, { rawHeaders }),
      response.status,
      headers,
      response.statusText,
    );
    legacy?.onHeaders?.(response.status, rawHeaders, ignore, response.statusText);
    for await (const chunk of response.body ?? []) {
      abort.signal.throwIfAborted();
      current?.onResponseData?.(controller, Buffer.from(chunk));
      legacy?.onData?.(Buffer.from(chunk));
    }
    current?.onResponseEnd?.(controller, {});
    legacy?.onComplete?.([]);
  } catch (thrown) {
    const error = (abort.signal.aborted ? abort.signal.reason : thrown) as Error;
    current?.onResponseError?.(controller, error);
    legacy?.onError?.(error);
  }
}

/** Acts as an undici Dispatcher, and loads undici only if one of that class's own methods is called. */
function dispatcherOf(dispatch: Dispatch): object {
  const dispatcher = Object.assign(new EventEmitter(), { dispatch, close: async () => {}, destroy: async () => {} });
  for (const name of BUILT_ON_DISPATCH) {
    const method = (...args: unknown[]): unknown =>
      Reflect.get(undici().Dispatcher.prototype, name).apply(dispatcher, args);
    Reflect.set(dispatcher, name, method);
  }
  return dispatcher;
}

/** The `undici` package, and a `fetch` that was captured before interception began. */
export const interceptUndici: Interceptor = (contextOf) => {
  const undos = SLOTS.map((slot) => {
    const before: { dispatch: Dispatch } | undefined = Reflect.get(globalThis, slot);
    let real = before;
    const ours = dispatcherOf((options, handler) => {
      const context = contextOf();
      if (context && !options.upgrade && options.method !== 'CONNECT') {
        context.track(deliver(options, handler, context));
        return true;
      }
      real ??= new (undici().Agent)();
      return real.dispatch(options, handler);
    });
    Object.defineProperty(globalThis, slot, { value: ours, writable: true });
    // An undici that was loaded meanwhile counts on finding a dispatcher, so an empty slot keeps ours.
    return () => before && Reflect.get(globalThis, slot) === ours && Reflect.set(globalThis, slot, before);
  });
  return () => {
    for (const undo of undos) undo();
  };
};
