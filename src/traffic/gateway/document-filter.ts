import { type Exchange, TOP_UP } from '../../domain/exchange.ts';
import type { TrialGuard } from '../../domain/guard.ts';
import type { HttpResponse } from '../../domain/http.ts';
import type { Document } from '../../domain/provider.ts';
import type { EvidenceMode } from '../../domain/study.ts';
import type { DocumentRef, LoggedRequest } from '../../domain/trial.ts';
import { splitLateText, withoutLateText } from '../../evidence/dated-text.ts';
import { isAfterAsOf, isLate } from '../../evidence/leakage.ts';
import type { PooledDocument } from '../../evidence/pool.ts';
import { fetchFromPool, searchPool } from '../../evidence/pool-answer.ts';
import type { InspectedRequest } from '../../evidence/request-role.ts';
import { isReadablePage } from '../../guards/scanner.ts';
import { pageDate } from '../../providers/page-date.ts';
import { refusal } from '../responder.ts';
import type { QuestionTraffic } from './question-traffic.ts';

type InspectedLookup = Extract<InspectedRequest, { kind: 'search' | 'fetch' }>;

/** Chooses the documents that one trial is shown, and writes the reply that holds them. The recording keeps them all. */
export class DocumentFilter {
  readonly #question: QuestionTraffic;
  readonly #guard: TrialGuard | undefined;
  readonly #dropsAfter: string | undefined;
  /** The same, for text outside the list of documents. Format 1 served that whatever its date. */
  readonly #dropsTextAfter: string | undefined;

  constructor(
    question: QuestionTraffic,
    guard: TrialGuard | undefined,
    dropsAfter: string | undefined,
    asFormat1 = false,
  ) {
    this.#question = question;
    this.#guard = guard;
    this.#dropsAfter = dropsAfter;
    this.#dropsTextAfter = asFormat1 ? undefined : dropsAfter;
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
    if (seen.kind === 'model' || exchange.kind === 'token') return undefined;
    if (seen.kind === 'http') {
      const refused = await this.#screenPage(exchange, entry);
      return refused ?? (seen.onProvider ? this.#withoutLateText(exchange, [], entry) : undefined);
    }
    const documents = this.#question.recording.documents.of(exchange);
    const all = documents.map((document, rank): PooledDocument => ({ ref: [exchange.id, rank], document }));
    const shown = await this.#screen(all);
    if (shown.length < all.length || this.#hasLateMarkup(seen, exchange)) return this.#write(seen, shown, entry);
    return this.#withoutLateText(exchange, all, entry);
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
    const asked = { provider: seen.provider, url: seen.request.url };
    const answer =
      seen.kind === 'search'
        ? searchPool(pool, asked, seen.lookup, order, this.#isTimely)
        : fetchFromPool(pool, asked, seen.lookup);
    if ('missing' in answer) return { missing: `The page ${answer.missing} was never fetched.` };
    entry.served = order === 'fixed' ? 'fixed' : 'pool';
    return this.#write({ ...seen, lookup: answer.lookup }, await this.#screen(answer.found), entry);
  }

  /** A reply that holds the given documents of the recording. */
  async fromRefs(seen: InspectedLookup, refs: DocumentRef[], entry: LoggedRequest): Promise<HttpResponse> {
    const { documents, exchanges } = this.#question.recording;
    const sources = new Map([...new Set(refs.map(([id]) => id))].map((id) => [id, documents.of(exchanges.get(id))]));
    const found = refs.map((ref) => ({ ref, document: sources.get(ref[0])?.[ref[1]] as Document }));
    entry.served = 'fixed';
    return this.#write(seen, await this.#screen(found), entry);
  }

  readonly #isTimely = (document: Document): boolean => !isLate(document, this.#dropsAfter);

  /** Only JSON can have a part cut out of it. Any other reply is written again from its documents. */
  #hasLateMarkup({ provider, request }: InspectedLookup, exchange: Exchange): boolean {
    if (this.#dropsTextAfter === undefined) return false;
    const data = provider.readMarkup?.(this.#question.recording.exchanges.response(exchange), request);
    return splitLateText(data, new Date(exchange.capturedAt), this.#dropsTextAfter).late.length > 0;
  }

  #withoutLateText(exchange: Exchange, all: PooledDocument[], entry: LoggedRequest): HttpResponse | undefined {
    if (this.#dropsTextAfter === undefined) return undefined;
    const whole = this.#question.recording.exchanges.response(exchange);
    const response = withoutLateText(whole, new Date(exchange.capturedAt), this.#dropsTextAfter);
    if (response) entry.documents = all.map(({ ref }) => ref);
    return response;
  }

  /** A recorded result is written out again with whatever is nested in it, which may be later than itself. */
  #withoutLateParts({ ref, document }: PooledDocument): PooledDocument[] {
    const { source } = document;
    if (!source || this.#dropsTextAfter === undefined) return [{ ref, document }];
    const { capturedAt } = this.#question.recording.exchanges.get(ref[0]);
    const { kept } = splitLateText(source.item, new Date(capturedAt), this.#dropsTextAfter);
    return kept === undefined ? [] : [{ ref, document: { ...document, source: { ...source, item: kept } } }];
  }

  async #screen(found: PooledDocument[]): Promise<PooledDocument[]> {
    const timely = found
      .filter(({ document }) => this.#isTimely(document))
      .flatMap((each) => this.#withoutLateParts(each));
    if (!this.#guard?.screen) return timely;
    const allowed = new Set(await this.#guard.screen(timely.map(({ document }) => document)));
    return timely.filter(({ document }) => allowed.has(document));
  }

  async #screenPage(exchange: Exchange, entry: LoggedRequest): Promise<HttpResponse | undefined> {
    const { url, status, responseHeaders } = exchange;
    const dropsAfter = exchange.sample === TOP_UP ? this.#dropsAfter : undefined;
    const isScreened = this.#guard?.screen !== undefined || dropsAfter !== undefined;
    if (!isScreened || status >= 300 || !isReadablePage(responseHeaders['content-type'] ?? '')) return undefined;
    const text = this.#question.recording.exchanges.response(exchange).body.toString();
    const refuse = (message: string): HttpResponse => {
      entry.served = 'refused';
      return refusal(message, 403);
    };
    if (dropsAfter !== undefined && isAfterAsOf(pageDate(text, new Date(exchange.capturedAt)), dropsAfter))
      return refuse(`${url} is withheld: it is dated after the question's asOf.`);
    const allowed = await this.#guard?.screen?.([{ url, title: null, text, published: null }]);
    // No reason is given: it would quote the withheld text to the model.
    return allowed?.length === 0 ? refuse(`A guard withheld ${url}.`) : undefined;
  }

  #write(
    { provider, request, lookup }: Pick<InspectedLookup, 'provider' | 'request' | 'lookup'>,
    shown: PooledDocument[],
    entry: LoggedRequest,
  ): HttpResponse {
    entry.documents = shown.map(({ ref }) => ref);
    return provider.writeResponse(
      shown.map(({ document }) => document),
      request,
      lookup,
    );
  }
}
