import type { HeaderMap } from './http.ts';
import type { Document, ModelAnswer, Usage } from './provider.ts';

/**
 * `search` and `fetch` are a search provider's calls, and `http` is any other evidence. A `token` exchange trades one
 * credential for another: it is not evidence, and serves every question.
 */
export type ExchangeKind = 'search' | 'fetch' | 'http' | 'token' | 'model';

export const EVIDENCE_KINDS: readonly ExchangeKind[] = ['search', 'fetch', 'http'];

/**
 * The samples that evidence can be filed under, besides the recorded evidence's empty one. A top-up's answers serve
 * only the requests that they answered, and stay out of the pool. A recheck is a recorded search asked again, to see
 * how far the web has moved, and is served to no one.
 */
export const TOP_UP = 'top-up';
export const RECHECK = 'recheck';

/** Why an exchange is logged without being frozen. */
export interface Failure {
  /** The server's own error; a connection that failed or was cut short; or a client that gave up. */
  cause: 'error' | 'network' | 'aborted';
  message: string;
  /** The system's code for a network error, such as ECONNREFUSED. */
  code?: string;
  /** How many times the trial had made this request before. */
  attempt: number;
  /** The identity of the trial that met it, which alone meets it again. Null when imported. */
  trial: string | null;
}

export interface ModelFacts {
  requested: string | null;
  answeredAs: string | null;
  usage: Usage | null;
  providerSearches: ModelAnswer['providerSearches'];
}

interface ExchangeFacts {
  question: string;
  /** The trial that made it. Null when imported. */
  trial: number | null;
  kind: ExchangeKind;
  /** The request's identity. */
  key: string;
  /** For a model call, `generation/repeat/member` (a stage's name in place of the member). Else see TOP_UP. */
  sample: string;
  method: string;
  url: string;
  requestHeaders: HeaderMap;
  /** 0 where no response arrived. */
  status: number;
  responseHeaders: HeaderMap;
  /** The search provider or model API. */
  provider: string | null;
  query: string | null;
  model: ModelFacts | null;
  failure: Failure | null;
  /** Why a provider's reply gave no documents although it was not an error. */
  unreadable: string | null;
  capturedAt: string;
  durationMs: number;
}

/** An exchange that is ready to be stored: already redacted, and parsed. */
export interface NewExchange extends ExchangeFacts {
  requestBody: Buffer;
  responseBody: Buffer;
  documents: Document[];
}

export interface Exchange extends ExchangeFacts {
  id: number;
  /** Which answer to this request it is, from 0; for a failure, which answer was wanted. */
  occurrence: number;
  /** A later trial tried this failed request again, so it is no longer reproduced. */
  retried: boolean;
  requestHash: string;
  responseHash: string;
  /** The body that holds its documents' texts, where no built-in provider can read them from the response. */
  textsHash: string | null;
}

export function sampleOf(generation: number, repeat: number, memberOrStage: number | string): string {
  return `${generation}/${repeat}/${memberOrStage}`;
}

/** The same repeat and member in each earlier generation. */
export function earlierSamples(sample: string): string[] {
  return Array.from({ length: Number.parseInt(sample, 10) || 0 }, (_, generation) =>
    sample.replace(/^\d+/, `${generation}`),
  );
}

export interface TrafficCount {
  kind: ExchangeKind;
  provider: string | null;
  exchanges: number;
  failed: number;
  firstAt: string;
  lastAt: string;
}

/** What is known of a document without reading its text. */
export interface DocumentEntry {
  exchange: number;
  rank: number;
  url: string;
  title: string | null;
  published: string | null;
}
