import { AsyncLocalStorage } from 'node:async_hooks';
import type { GuardedCall } from '../domain/guard.ts';
import { tryParseJson } from '../domain/json.ts';
import type { Lookup, ModelCall } from '../domain/provider.ts';

/** What a policy is asked about: a wrapped tool, a request for evidence, or a model call. */
export interface Call {
  kind: 'tool' | 'request' | 'model';
  /** A tool's name; for HTTP, one of `search`, `fetch` (a provider's page fetch), `http` and `model`. */
  name: string;
  /** A tool's argument, or a request's JSON body, form or query. JSON text is parsed. */
  arguments: unknown;
  /** The JSON text that `arguments` was parsed from. */
  json?: string;
  method?: string;
  url?: URL;
  provider?: string;
  lookup?: Lookup;
  model?: ModelCall;
}

/** Who is making the current call: the wrapped tool that is running, or one of the guards themselves. */
export const caller = new AsyncLocalStorage<{ tool?: string; guard?: true }>();

export function toCall(guarded: GuardedCall): Call {
  if (guarded.kind === 'tool') {
    const { name, arguments: given } = guarded;
    const parsed = typeof given === 'string' && /^\s*[[{]/.test(given) ? tryParseJson(given) : undefined;
    return parsed === undefined
      ? { kind: 'tool', name, arguments: given }
      : { kind: 'tool', name, arguments: parsed, json: String(given) };
  }
  const { method, url, json, form, body } = guarded.request;
  const http = {
    method,
    // A copy, so that a user's policy cannot redirect the request.
    url: new URL(url),
    arguments: json ?? Object.fromEntries(form ?? url.searchParams),
    json: json === undefined ? undefined : body.toString(),
  };
  if (guarded.kind === 'model') return { kind: 'model', name: 'model', model: guarded.call, ...http };
  const { provider, lookup } = guarded;
  return { kind: 'request', name: lookup?.kind ?? 'http', provider, lookup, ...http };
}

/** What the log calls it. The query and userinfo are left out, since they may hold a credential. */
export function subjectOf({ name, url }: Call): string {
  return url ? `${url.origin}${url.pathname}` : name;
}
