import type { Exchange, NewExchange } from '../../domain/exchange.ts';
import { type HeaderMap, parseRequest } from '../../domain/http.ts';
import type { PastSearch } from '../../evidence/clock-window.ts';
import type { Inspector } from '../../evidence/inspector.ts';
import { Pool } from '../../evidence/pool.ts';
import { requestKey } from '../../evidence/request-key.ts';
import { settingsOf } from '../../evidence/search-settings.ts';
import { isVariant, type Variant } from '../../evidence/variant.ts';
import { groupBy } from '../../scoring/group-by.ts';
import type { Recording } from '../../store/recording.ts';

/** Where the recording keeps a request's exchanges. For evidence, `sample` is empty. */
export interface Slot {
  sample: string;
  key: string;
  /** Narrows them to those for the request's headers. */
  variant?: Variant | undefined;
}

/** Resolves to its exchange once that is stored, or to undefined if it never will be. */
type PendingCall = Promise<Exchange | undefined> & { headers: HeaderMap | undefined };

type RecordedSearch = PastSearch & { settings: string };

const MOST_INDEXED = 200;

const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** What the trials of one question share: its recorded exchanges, its pool, and its live calls in flight. */
export class QuestionTraffic {
  readonly id: string;
  readonly recording: Recording;
  readonly inspector: Inspector;
  /** Oldest first. */
  readonly #pendingCalls = new Map<string, PendingCall[]>();
  /** By sample, and then by key. */
  readonly #indexes = new Map<string, Map<string, Exchange[]> | undefined>();
  readonly #guessedCredentials = new Map<string, string>();
  #pool: Pool | undefined;
  #searches: RecordedSearch[] | undefined;
  #capturedAt: Date | undefined;

  constructor(id: string, recording: Recording, inspector: Inspector) {
    this.id = id;
    this.recording = recording;
    this.inspector = inspector;
  }

  /** The "now" of a replay: a search for the last week means the week before the evidence was captured. */
  capturedAt(): Date {
    this.#capturedAt ??= new Date(this.#firstByKey()?.capturedAt ?? Date.now());
    return this.#capturedAt;
  }

  /** The answers and failures recorded for a request, oldest first. */
  exchanges({ sample, key, variant }: Slot): Exchange[] {
    this.recording.bodies.requireText();
    const index = this.#indexOf(sample);
    const all = index ? (index.get(key) ?? []) : this.recording.exchanges.withKey(this.id, sample, key);
    return variant ? all.filter((exchange) => exchange.failure || variant.accepts(exchange)) : all;
  }

  /** Stores an exchange. No trial may have it, or anything made from it, until `recording.committing` resolves. */
  add(exchange: Omit<NewExchange, 'question'>): Exchange {
    const stored = this.recording.exchanges.add({ ...exchange, question: this.id });
    this.recording.commitSoon();
    const index = this.#indexes.get(stored.sample);
    index?.set(stored.key, [...(index.get(stored.key) ?? []), stored]);
    if (stored.sample === '') [this.#pool, this.#searches] = [undefined, undefined];
    return stored;
  }

  pendingCalls({ sample, key, variant }: Slot): readonly PendingCall[] {
    const all = this.#pendingCalls.get(sample + key) ?? [];
    return variant ? all.filter(({ headers = {} }) => isVariant(variant, headers)) : all;
  }

  /** Registers a live call, so that other trials wait for it. Call the returned function when it ends. */
  beginCall({ sample, key, variant }: Slot): (exchange: Exchange | undefined) => void {
    let finish: (exchange: Exchange | undefined) => void;
    const stored = new Promise<Exchange | undefined>((resolve) => (finish = resolve));
    const call = Object.assign(stored, { headers: variant?.headers });
    this.#pendingCalls.set(sample + key, [...this.pendingCalls({ sample, key }), call]);
    return (exchange) => {
      const others = this.pendingCalls({ sample, key }).filter((other) => other !== call);
      if (others.length > 0) this.#pendingCalls.set(sample + key, others);
      else this.#pendingCalls.delete(sample + key);
      finish(exchange);
    };
  }

  /** Whether this request came before with another value in a parameter that we only guessed to be a credential. */
  hasConflictingGuess(key: string, guessed: readonly string[]): boolean {
    if (guessed.length === 0) return false;
    const first = this.#guessedCredentials.get(key) ?? guessed.join();
    this.#guessedCredentials.set(key, first);
    return first !== guessed.join();
  }

  /** The searches and page fetches that were answered. */
  lookups(): Exchange[] {
    this.recording.bodies.requireText();
    const all = this.recording.exchanges.ofQuestion(this.id);
    return all
      .filter(({ kind, failure }) => (kind === 'search' || kind === 'fetch') && failure === null)
      .filter(({ id }) => !this.recording.exchanges.isMisfiled(id));
  }

  pool(): Pool {
    this.#pool ??= new Pool(
      this.lookups()
        .sort((a, b) => compareText(a.query ?? '\uffff', b.query ?? '\uffff') || compareText(a.key, b.key))
        .map((exchange) => ({
          exchange: exchange.id,
          query: exchange.query,
          read: () => this.recording.documents.of(exchange),
        })),
    );
    return this.#pool;
  }

  /** The most results that any recorded search with these settings asked for. */
  depthOf(settings: string): number {
    return this.searches().reduce(
      (most, past) => (past.settings === settings ? Math.max(most, past.search.count) : most),
      0,
    );
  }

  searches(): RecordedSearch[] {
    this.#searches ??= this.lookups().flatMap((exchange) => {
      const seen = this.inspector.inspect(this.recording.exchanges.request(exchange), () => this.capturedAt());
      if (seen.kind !== 'search') return [];
      const settings = settingsOf(seen.request, seen.noise, seen.lookup);
      return { search: seen.lookup, at: new Date(exchange.capturedAt), settings };
    });
    return this.#searches;
  }

  #firstByKey(): Exchange | undefined {
    const index = this.inspector.ignoreParams.length === 0 ? this.#indexOf('') : undefined;
    if (!index) return this.recording.exchanges.someOfQuestion(this.id, '', 1)[0];
    return index.get([...index.keys()].sort()[0] ?? '')?.[0];
  }

  #indexOf(sample: string): Map<string, Exchange[]> | undefined {
    if (!this.#indexes.has(sample)) this.#indexes.set(sample, this.#index(sample));
    return this.#indexes.get(sample);
  }

  /** One query is cheaper than one for each request; undefined where there are too many to read them all. */
  #index(sample: string): Map<string, Exchange[]> | undefined {
    const { exchanges } = this.recording;
    if (this.inspector.ignoreParams.length === 0) {
      const some = exchanges.someOfQuestion(this.id, sample, MOST_INDEXED + 1);
      return some.length > MOST_INDEXED ? undefined : groupBy(some, ({ key }) => key);
    }
    // Stored keys were made under the parameters ignored then, so they are made again from the stored requests.
    return groupBy(exchanges.ofQuestion(this.id, sample), (exchange) =>
      requestKey(parseRequest(exchanges.request(exchange)), this.inspector.noiseOf(exchange.provider)),
    );
  }
}
