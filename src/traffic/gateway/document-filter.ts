import type { Exchange } from '../../domain/exchange.ts';
import type { TrialGuard } from '../../domain/guard.ts';
import type { HttpResponse } from '../../domain/http.ts';
import type { Document } from '../../domain/provider.ts';
import type { DocumentRef, EvidenceMode, LoggedRequest } from '../../domain/run.ts';
import { isAfterAsOf } from '../../evidence/leakage.ts';
import type { PooledDocument } from '../../evidence/pool.ts';
import type { InspectedRequest } from '../../evidence/request-role.ts';
import { isReadablePage } from '../../guards/scanner.ts';
import { refusal } from '../responder.ts';
import type { QuestionTraffic } from './question-traffic.ts';

type InspectedLookup = Extract<InspectedRequest, { kind: 'search' | 'fetch' }>;

/** Chooses the documents that one trial is shown, and writes the reply that holds them. The recording keeps them all. */
export class DocumentFilter {
  readonly #question: QuestionTraffic;
  readonly #guard: TrialGuard | undefined;
  readonly #dropsAfter: string | undefined;

  constructor(question: QuestionTraffic, guard: TrialGuard | undefined, dropsAfter: string | undefined) {
    this.#question = question;
    this.#guard = guard;
    this.#dropsAfter = dropsAfter;
  }

  get mayWithhold(): boolean {
    return this.#guard?.screen !== undefined || this.#dropsAfter !== undefined;
  }

  /** What to serve in place of an exchange's own reply, where some of that is withheld. */
  async replacement(
    seen: InspectedRequest,
    exchange: Exchange,
    entry: LoggedRequest,
  ): Promise<HttpResponse | undefined> {
    if (exchange.failure) return undefined;
    if (!('lookup' in seen)) return exchange.kind === 'http' ? this.#screenPage(exchange, entry) : undefined;
    const all = this.#question.recording.documents.of(exchange);
    const shown = await this.#screen(all.map((document, rank) => ({ ref: [exchange.id, rank], document })));
    return shown.length < all.length ? this.#write(seen, shown, entry) : undefined;
  }

  /** Undefined where the pool is empty. */
  async fromPool(
    seen: InspectedLookup,
    mode: EvidenceMode,
    entry: LoggedRequest,
  ): Promise<HttpResponse | { missing: string } | undefined> {
    if (seen.kind === 'search' && mode === 'none') {
      entry.served = 'none';
      return this.#write(seen, [], entry);
    }
    const pool = this.#question.pool();
    if (pool.size === 0) return undefined;
    const order = mode === 'fixed' && seen.kind === 'search' ? 'fixed' : 'ranked';
    const found = seen.kind === 'search' ? pool.search(seen.lookup, order, this.#isTimely) : pool.fetch(seen.lookup);
    if ('missing' in found) return { missing: `The page ${found.missing} was never fetched.` };
    entry.served = order === 'fixed' ? 'fixed' : 'pool';
    return this.#write(seen, await this.#screen(found), entry);
  }

  /** A reply that holds the given documents of the recording. */
  async fromRefs(seen: InspectedLookup, refs: DocumentRef[], entry: LoggedRequest): Promise<HttpResponse> {
    const { documents, exchanges } = this.#question.recording;
    const sources = new Map([...new Set(refs.map(([id]) => id))].map((id) => [id, documents.of(exchanges.get(id))]));
    const found = refs.map((ref) => ({ ref, document: sources.get(ref[0])?.[ref[1]] as Document }));
    entry.served = 'fixed';
    return this.#write(seen, await this.#screen(found), entry);
  }

  readonly #isTimely = ({ published }: Document): boolean => !isAfterAsOf(published, this.#dropsAfter);

  async #screen(found: PooledDocument[]): Promise<PooledDocument[]> {
    const timely = found.filter(({ document }) => this.#isTimely(document));
    if (!this.#guard?.screen) return timely;
    const allowed = new Set(await this.#guard.screen(timely.map(({ document }) => document)));
    return timely.filter(({ document }) => allowed.has(document));
  }

  async #screenPage(exchange: Exchange, entry: LoggedRequest): Promise<HttpResponse | undefined> {
    const { url, status, responseHeaders } = exchange;
    if (!this.#guard?.screen || status >= 300 || !isReadablePage(responseHeaders['content-type'] ?? ''))
      return undefined;
    const text = this.#question.recording.exchanges.response(exchange).body.toString();
    if ((await this.#guard.screen([{ url, title: null, text, published: null }])).length > 0) return undefined;
    entry.served = 'refused';
    // No reason is given: it would quote the withheld text to the model.
    return refusal(`A guard withheld ${url}.`, 403);
  }

  #write({ provider, request, lookup }: InspectedLookup, shown: PooledDocument[], entry: LoggedRequest): HttpResponse {
    entry.documents = shown.map(({ ref }) => ref);
    return provider.writeResponse(
      shown.map(({ document }) => document),
      request,
      lookup,
    );
  }
}
