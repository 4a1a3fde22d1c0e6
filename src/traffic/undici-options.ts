import { stringify } from 'node:querystring';
import type { Dispatcher } from 'undici';

type Options = Dispatcher.DispatchOptions;

/** Where every copy of undici, and Node's own fetch, looks for the global dispatcher: before version 8, and since. */
export const SLOTS: symbol[] = [Symbol.for('undici.globalDispatcher.1'), Symbol.for('undici.globalDispatcher.2')];

/** undici takes headers as a flat list, as pairs or as an object. */
export function pairsOf({ headers }: Pick<Options, 'headers'>): [unknown, unknown][] {
  if (Array.isArray(headers) && !Array.isArray(headers[0])) {
    return headers.flatMap((name, at): [unknown, unknown][] => (at % 2 === 0 ? [[name, headers[at + 1]]] : []));
  }
  if (headers && Symbol.iterator in headers) return [...(headers as Iterable<[unknown, unknown]>)];
  return Object.entries(headers ?? {});
}

export function urlOf({ origin = '', path, query }: Options): string {
  return `${new URL(origin).origin}${path}${query ? `?${stringify(query)}` : ''}`;
}
