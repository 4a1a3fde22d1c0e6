import type { NewExchange } from '../domain/exchange.ts';
import {
  type HeaderMap,
  type HttpRequest,
  type HttpResponse,
  type ParsedRequest,
  parseRequest,
} from '../domain/http.ts';
import type { Lookup, ModelApi, ModelCall, SearchProvider } from '../domain/provider.ts';
import { MODEL_APIS, SEARCH_PROVIDERS } from '../providers/index.ts';
import { credentialsInCommand } from './command-credentials.ts';
import type { RedactionRules } from './credential-names.ts';
import { isOnHost } from './hosts.ts';
import { KnownSecrets } from './known-secrets.ts';
import { type Reading, readReply } from './read-reply.ts';
import { type Found, redactHeaders, redactRequest, scrubHeaders } from './redact-request.ts';
import { redactTokenReply, withoutTransportHeaders } from './redact-response.ts';
import { requestKey } from './request-key.ts';
import type { InspectedRequest, RequestRole } from './request-role.ts';
import type { Scrubber } from './scrubber.ts';

export interface InspectorSettings {
  /** Origins, or base URLs, that speak a provider's format away from its own host. */
  sources?: readonly { provider: string; origin: string }[];
  /** The user's own providers. */
  providers?: readonly SearchProvider[];
  /** Query parameters and body fields that play no part in a request's identity. */
  ignoreParams?: readonly string[];
  /** Request headers that select an answer although the server does not say so. */
  matchHeaders?: readonly string[];
  /** Hosts that keep state for each caller. */
  statefulHosts?: readonly string[];
  redact?: Partial<RedactionRules>;
  /** The pipeline's command, whose arguments may hold a key. */
  command?: readonly string[] | undefined;
}

/** The part of an exchange that follows from a request and its reply. The caller adds the rest. */
export type Capture = Omit<NewExchange, 'question' | 'trial' | 'sample' | 'failure' | 'durationMs'> &
  Pick<Reading, 'error'>;

interface Endpoint {
  address: string;
  hosted: SearchProvider[];
  rules: RedactionRules;
}

function modelCallIn(request: ParsedRequest): { api: ModelApi; call: ModelCall } | undefined {
  for (const api of MODEL_APIS) {
    const call = api.readRequest(request);
    if (call) return { api, call };
  }
  return undefined;
}

function isUnder(url: URL, base: URL): boolean {
  return url.origin === base.origin && url.pathname.startsWith(base.pathname.replace(/\/$/, ''));
}

/** Recognises, redacts and keys a request. Recording, replay and import all do so here. */
export class Inspector {
  readonly secrets: KnownSecrets;
  readonly rules: RedactionRules;
  readonly ignoreParams: readonly string[];
  readonly matchHeaders: readonly string[];
  readonly statefulHosts: readonly string[];
  readonly #providers: readonly SearchProvider[];
  readonly #sources: { provider: string; base: URL }[];
  #lastEndpoint: Endpoint | undefined;

  constructor({
    sources = [],
    providers = [],
    ignoreParams = [],
    redact,
    command = [],
    ...rest
  }: InspectorSettings = {}) {
    this.matchHeaders = rest.matchHeaders?.map((name) => name.toLowerCase()) ?? [];
    this.statefulHosts = rest.statefulHosts ?? [];
    this.rules = { names: [], values: [], keep: [], ...redact };
    this.ignoreParams = ignoreParams;
    this.secrets = new KnownSecrets([...this.rules.values, ...credentialsInCommand(command, this.rules)], process.env);
    this.#providers = [...providers, ...SEARCH_PROVIDERS];
    this.#sources = sources.map(({ provider, origin }) => ({ provider, base: new URL(origin) }));
  }

  provider(name: string | null): SearchProvider | undefined {
    return this.#providers.find((provider) => provider.name === name);
  }

  /** What the key of a request to this provider leaves out. */
  noiseOf(provider: string | null): string[] {
    return [...this.ignoreParams, ...(this.provider(provider)?.noise ?? [])];
  }

  /** `now` anchors a search's relative date filters. */
  inspect(raw: HttpRequest, now: () => Date): InspectedRequest {
    const original = parseRequest(raw);
    const { hosted, rules } = this.#endpointOf(original.url);
    const model = modelCallIn(original);
    const { request, credentials, guessed } = redactRequest(original, {
      rules,
      secrets: this.secrets,
      isModelCall: model !== undefined,
    });
    const role: RequestRole =
      this.#lookupIn(request, hosted, now) ??
      (model ? { kind: 'model', ...model } : { kind: 'http', onProvider: hosted.length > 0 });
    const noise = this.noiseOf('provider' in role ? role.provider.name : null);
    // Node 20 makes a new hidden class each time that fields follow a spread, so on this path it comes last.
    return { request, key: requestKey(request, noise), noise, credentials, guessed, ...role };
  }

  /** A reply's headers as they may be stored, and what to scrub its body with. */
  redactHead(inspected: InspectedRequest, status: number, raw: HeaderMap): { headers: HeaderMap; scrubber: Scrubber } {
    const found: Found = { credentials: [], guessed: [] };
    const headers = redactHeaders(withoutTransportHeaders(raw, inspected.request.method), this.rules, found);
    const scrubber = this.secrets.forReply(inspected.credentials, status);
    return { headers: scrubHeaders(headers, (text) => scrubber.text(text)), scrubber };
  }

  /** Redacts a reply and reads it. Status 0 stands for no reply at all. */
  capture(inspected: InspectedRequest, raw: HttpResponse, capturedAt: Date): Capture {
    const { request, key } = inspected;
    const found: Found = { credentials: [], guessed: [] };
    const token = inspected.kind === 'http' ? redactTokenReply(raw.body, request.url, this.rules, found) : undefined;
    this.secrets.learn(found.credentials);
    const { headers, scrubber } = this.redactHead(inspected, raw.status, raw.headers);
    const response = { status: raw.status, headers, body: scrubber.bytes(token ?? raw.body) };
    return {
      ...readReply(inspected, response, capturedAt),
      kind: token ? 'token' : inspected.kind,
      key,
      method: request.method,
      url: request.url.href,
      requestHeaders: request.headers,
      requestBody: request.body,
      status: response.status,
      responseHeaders: response.headers,
      responseBody: response.body,
      capturedAt: capturedAt.toISOString(),
    };
  }

  /** The providers that answer at a URL, and the redaction rules that they add to. */
  #endpointOf(url: URL): Endpoint {
    const address = url.origin + url.pathname;
    if (this.#lastEndpoint?.address === address) return this.#lastEndpoint;
    const serves = ({ name, hosts }: SearchProvider): boolean =>
      hosts.some((host) => isOnHost(url, host)) ||
      this.#sources.some(({ provider, base }) => provider === name && isUnder(url, base));
    const hosted = this.#providers.filter(serves);
    const names = [...this.rules.names, ...hosted.flatMap((provider) => provider.credentials ?? [])];
    this.#lastEndpoint = { address, hosted, rules: { ...this.rules, names } };
    return this.#lastEndpoint;
  }

  #lookupIn(request: ParsedRequest, providers: SearchProvider[], now: () => Date): RequestRole | undefined {
    for (const provider of providers) {
      const lookup: Lookup | undefined = provider.readRequest(request, now());
      if (lookup)
        return lookup.kind === 'search' ? { kind: 'search', provider, lookup } : { kind: 'fetch', provider, lookup };
    }
    return undefined;
  }
}
