import type { HttpRequest, HttpResponse, ParsedRequest } from './http.ts';

/** One result of a search, or one fetched page, in no provider's own shape. */
export interface Document {
  url: string;
  title: string | null;
  /** What the provider showed for it: a snippet, a summary or the page. */
  text: string;
  /** ISO 8601, or null when undated. */
  published: string | null;
  /** @internal When the text was last changed, where the provider tells that apart. Never stored. */
  revised?: string;
  /** The whole page, where the provider returned it. */
  page?: string;
  /** The result as it stood on the wire, so that an answer in the same format keeps its other fields. Never stored. */
  source?: { format: string; item: unknown };
}

export interface Search {
  kind: 'search';
  query: string;
  /** How many results were asked for, or the provider's default. */
  count: number;
  /** How many results to skip, for a later page. */
  offset: number;
  includeDomains: string[];
  excludeDomains: string[];
  /** ISO 8601 bounds on the publication date. */
  after?: string;
  before?: string;
  /** @internal How many results the pool has for it, on all pages, where that was counted. */
  total?: number;
}

/** A request for the text of named pages, such as Tavily's extract. */
export interface PageFetch {
  kind: 'fetch';
  urls: string[];
  /** @internal It asks only for what a search lists of them, so a page need not have been recorded. */
  listing?: boolean;
}

export type Lookup = Search | PageFetch;

/** `error` is the provider's own complaint. `unreadable` is ours: the reply is kept, and adds nothing to the pool. */
export type LookupResult = { documents: Document[] } | { error: string } | { unreadable: string };

/** What an API searches that is not the web, such as one encyclopedia. `api` is the address that was asked. */
export interface Collection {
  holds(document: Document, api: URL): boolean;
  /** The addresses under which a client of the API fetches a document that a search gave it. */
  addressesOf(document: Document, api: URL): string[];
}

/** One search API's wire format. Every function is pure; `now` anchors relative dates such as "4 days ago". */
export interface SearchProvider {
  name: string;
  /** Host names, with `*.` for any subdomain. Empty for a self-hosted API, which `evidence.sources` must name. */
  hosts: string[];
  /** Query parameters, body fields or headers that carry a credential under a name that does not say so. */
  credentials?: string[];
  /** Query parameters or body fields that vary with the client and never change the answer. */
  noise?: string[];
  /** @internal */
  collection?: Collection;
  /** Undefined when the path is not one of this API's searches or page fetches. */
  readRequest(request: ParsedRequest, now: Date): Lookup | undefined;
  readResponse(response: HttpResponse, request: ParsedRequest, now: Date): LookupResult;
  /** @internal What a reply in XML, HTML, script or a tool's text holds, as data. */
  readMarkup?(response: HttpResponse, request: ParsedRequest): unknown;
  /** The answer to `request` that holds just these documents, in order. */
  writeResponse(documents: Document[], request: ParsedRequest, lookup: Lookup): HttpResponse;
  /** The same search asking for `count` results, within the API's own ceiling. */
  widen?(request: ParsedRequest, count: number): HttpRequest;
}

/** `input` counts every prompt token, cached or not. */
export interface Usage {
  input: number;
  cachedInput: number;
  output: number;
}

/** Money per million tokens. */
export interface Price {
  input: number;
  output: number;
  cachedInput?: number;
}

export interface ModelCall {
  model: string | null;
  stream: boolean;
  maxOutputTokens: number | null;
  /** The request lets the provider search the live web itself, which cannot be frozen. */
  searchesWeb: boolean;
}

export interface ModelAnswer {
  /** The model that answered, which an alias in the request may hide. */
  model: string | null;
  text: string;
  usage: Usage | null;
  /** The provider's own complaint, also when it arrives under status 200 or in mid-stream. */
  error: string | null;
  /** Searches that the provider ran inside this call. */
  providerSearches: { query: string | null; urls: string[] }[];
}

/** One model API's wire format, recognised on any host. */
export interface ModelApi {
  name: string;
  readRequest(request: ParsedRequest): ModelCall | undefined;
  readResponse(response: HttpResponse): ModelAnswer;
}
