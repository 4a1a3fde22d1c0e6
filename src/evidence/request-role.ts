import type { ParsedRequest } from '../domain/http.ts';
import type { ModelApi, ModelCall, PageFetch, Search, SearchProvider } from '../domain/provider.ts';

export type RequestRole =
  | { kind: 'search'; provider: SearchProvider; lookup: Search }
  | { kind: 'fetch'; provider: SearchProvider; lookup: PageFetch }
  | { kind: 'model'; api: ModelApi; call: ModelCall }
  /** `onProvider`: a search provider's host, but none of the calls that we can read. */
  | { kind: 'http'; onProvider: boolean };

export type InspectedRequest = RequestRole & {
  /** Redacted. */
  request: ParsedRequest;
  key: string;
  /** The parameters that the key leaves out. */
  noise: readonly string[];
  /** What redaction took out, to be looked for in the reply. Never stored. */
  credentials: string[];
  guessed: string[];
};

/** The search provider or model API, and the query, as the log names them. */
export function labelsOf(role: RequestRole): { provider: string | null; query: string | null } {
  if (role.kind === 'http') return { provider: null, query: null };
  if (role.kind === 'model') return { provider: role.api.name, query: null };
  return { provider: role.provider.name, query: role.kind === 'search' ? role.lookup.query : null };
}
