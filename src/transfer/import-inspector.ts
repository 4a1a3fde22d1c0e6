import { type NewExchange, RECHECK, sampleOf, TOP_UP } from '../domain/exchange.ts';
import { type HttpRequest, type HttpResponse, jsonOf } from '../domain/http.ts';
import { isRecord } from '../domain/json.ts';
import { isOnHost } from '../evidence/hosts.ts';
import type { InspectorSettings } from '../evidence/inspector.ts';
import { type Capture, Inspector } from '../evidence/inspector.ts';
import { asStateful, isStatefulSample } from '../evidence/server-state.ts';
import { SEARCH_APIS } from '../providers/index.ts';
import { StoredObjects } from '../providers/models/stored-objects.ts';
import type { ImportedExchange } from './formats/format.ts';

export type Prepared = Omit<NewExchange, 'question'>;

/** A cassette is one sample of its model calls, and an unchanged pipeline's first trial replays them. */
const FIRST_SAMPLE = sampleOf(0, 0, 0);

function capture(inspector: Inspector, request: HttpRequest, response: HttpResponse, at: Date): Capture {
  return inspector.capture(
    inspector.inspect(request, () => at),
    response,
    at,
  );
}

function providerByShape(body: Buffer): string | undefined {
  const json = jsonOf(body);
  return isRecord(json) ? SEARCH_APIS.find((api) => api.requestFor?.(json))?.name : undefined;
}

/** Recognises, redacts and keys a file's exchanges just as live ones are, with no scenario to name their hosts. */
export class ImportInspector {
  readonly inspector: Inspector;
  readonly #settings: ScenarioSettings;
  readonly #provider: string | undefined;
  /** By question and sample. */
  readonly #storedObjects = new Map<string, StoredObjects>();
  readonly #bySource = new Map<string, Inspector>();

  /** `provider` is the format of any search on a host that no provider claims. */
  constructor(settings: ScenarioSettings, provider: string | undefined) {
    this.inspector = new Inspector(settings);
    this.#settings = settings;
    this.#provider = provider;
  }

  ignores(url: string): boolean {
    return this.#settings.ignoreHosts?.some((pattern) => isOnHost(new URL(url), pattern)) ?? false;
  }

  /** Learns a request's credentials, so that they also go from replies that came before it. */
  learn({ request }: ImportedExchange): void {
    this.inspector.inspect(request, () => new Date());
  }

  prepare(exchange: ImportedExchange, at: Date): Prepared {
    const { key, sample, failure, lookup } = this.inspector.secrets.scrubber.json(exchange.stated ?? {});
    const seen =
      sample && isStatefulSample(sample)
        ? this.#captureStateful(exchange, sample, at)
        : capture(this.inspector, exchange.request, exchange.response, at);
    const isOwn = lookup && exchange.provider && !this.inspector.provider(exchange.provider);
    const { error, ...captured } = isOwn
      ? { ...seen, ...lookup, provider: exchange.provider ?? null, model: null }
      : this.#asLookup(seen, exchange, at);
    const failed = failure ?? (error === null ? undefined : { cause: 'error' as const, message: error, attempt: 0 });
    return {
      ...captured,
      key: key ?? captured.key,
      sample:
        captured.kind === 'model'
          ? (sample ?? FIRST_SAMPLE)
          : ([TOP_UP, RECHECK].find((known) => known === sample) ?? ''),
      documents: failed ? [] : captured.documents,
      failure: failed ? { ...failed, trial: null } : null,
      trial: null,
      durationMs: 0,
    };
  }

  #captureStateful({ question, request, response }: ImportedExchange, sample: string, at: Date): Capture {
    const objects = this.#storedObjects.get(question + sample) ?? new StoredObjects();
    this.#storedObjects.set(question + sample, objects);
    return this.inspector.capture(
      asStateful(
        this.inspector.inspect(request, () => at),
        objects,
      ),
      response,
      at,
    );
  }

  /** A second look at plain HTTP, as if the scenario had named its origin in `evidence.sources`. */
  #asLookup(seen: Capture, { provider: named, stated }: ImportedExchange, at: Date): Capture {
    if (seen.kind !== 'http') return seen;
    const provider = named ?? this.#provider ?? (stated ? undefined : providerByShape(seen.responseBody));
    if (provider === undefined) return seen;
    const { origin } = new URL(seen.url);
    const inspector =
      this.#bySource.get(`${provider} ${origin}`) ??
      new Inspector({ ...this.#settings, sources: [{ provider, origin }] });
    this.#bySource.set(`${provider} ${origin}`, inspector);
    const request = { method: seen.method, url: seen.url, headers: seen.requestHeaders, body: seen.requestBody };
    const again = capture(
      inspector,
      request,
      { status: seen.status, headers: seen.responseHeaders, body: seen.responseBody },
      at,
    );
    // --provider covers every host in the file, and a site's own search page is not that provider's.
    return again.kind === 'http' || (again.unreadable && !named) ? seen : again;
  }
}

export type ScenarioSettings = InspectorSettings & { ignoreHosts?: readonly string[] };
