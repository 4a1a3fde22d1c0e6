import { Bag } from '../domain/bag.ts';
import { type Exchange, type NewExchange, TOP_UP } from '../domain/exchange.ts';
import type { HttpRequest, HttpResponse } from '../domain/http.ts';
import type { Bodies } from './bodies.ts';
import { type Connection, toJson, type Value } from './connection.ts';
import type { Documents } from './documents.ts';
import { firstByKey, fromRow } from './evidence-rows.ts';
import { damaged } from './sqlite.ts';

type SameColumns = 'id' | 'question' | 'trial' | 'kind' | 'key' | 'sample' | 'occurrence' | 'unreadable' | 'status';

export interface ExchangeRow extends Pick<Exchange, SameColumns | 'provider' | 'query' | 'method' | 'url'> {
  failure: string | null;
  retried: number;
  response_body: string;
  request_body: string;
  document_texts: string | null;
  model: string | null;
  request_headers: string;
  response_headers: string;
  captured_at: string;
  duration_ms: number;
}

const PAGE = 500;

/** The log of HTTP exchanges. Every list is in recorded order, with failures among the answers. */
export class Exchanges {
  /** For some questions, by sample: the rows of all their evidence by key, where `rowsAsJson` has checked them. */
  readonly checked: Bag<{ question: string; samples: Record<string, string[]> }> = new Bag();
  readonly #sql: Connection;
  readonly #bodies: Bodies;
  readonly #documents: Documents;

  constructor(sql: Connection, bodies: Bodies, documents: Documents) {
    this.#sql = sql;
    this.#bodies = bodies;
    this.#documents = documents;
  }

  /** Appends an exchange as the next answer to its request. Its question must be stored already. */
  add(exchange: NewExchange): Exchange {
    this.#bodies.requireText();
    const { question, trial, kind, key, sample, status, provider, query, method, url } = exchange;
    const earlierAnswers = this.#sql
      .statement('SELECT count(*) FROM exchanges WHERE question = ? AND sample = ? AND key = ? AND failure IS NULL')
      .pluck();
    return this.#sql.write(() => {
      const row: ExchangeRow = {
        ...{ question, trial, kind, key, sample, status, provider, query, method, url },
        id: this.#sql.nextId('exchanges'),
        occurrence: earlierAnswers.get(question, sample, key) as number,
        failure: toJson(exchange.failure),
        retried: 0,
        unreadable: exchange.unreadable,
        response_body: this.#bodies.put(exchange.responseBody),
        request_body: this.#bodies.put(exchange.requestBody),
        document_texts: this.#documents.keepTexts(exchange),
        model: toJson(exchange.model),
        request_headers: JSON.stringify(exchange.requestHeaders),
        response_headers: JSON.stringify(exchange.responseHeaders),
        captured_at: exchange.capturedAt,
        duration_ms: Math.round(exchange.durationMs),
      };
      this.#sql.put('exchanges', row);
      this.#documents.add(row.id, exchange.documents);
      return fromRow(row);
    });
  }

  markRetried(id: number): void {
    const [row] = this.#sql.rows<ExchangeRow>('SELECT * FROM exchanges WHERE id = ?', id);
    this.#sql.write(() => this.#sql.put('exchanges', { ...row, retried: 1 }));
  }

  get(id: number): Exchange {
    const [exchange] = this.#where('id = ?', id);
    if (!exchange) throw damaged(this.#sql.path, `exchange ${id} is missing`);
    return exchange;
  }

  withKey(question: string, sample: string, key: string): Exchange[] {
    return this.#where('question = ? AND sample = ? AND key = ? ORDER BY id', question, sample, key);
  }

  /** Under any question. */
  firstAnswer(sample: string, key: string): Exchange | undefined {
    const byIndex = 'question IN (SELECT id FROM questions) AND sample = ? AND key = ?';
    return this.#where(`${byIndex} AND failure IS NULL ORDER BY +id LIMIT 1`, sample, key)[0];
  }

  /** Takes an exchange out of its question's pool. */
  markMisfiled(exchange: number): void {
    this.#sql.write(() => this.#sql.put('misfiled_exchanges', { exchange }));
  }

  isMisfiled(exchange: number): boolean {
    return this.#sql.rows('SELECT * FROM misfiled_exchanges WHERE exchange = ?', exchange).length > 0;
  }

  tokensWithKey(key: string): Exchange[] {
    return this.#where("kind = 'token' AND key = ? ORDER BY id", key);
  }

  /** A question's exchanges in one sample: by default, its recorded evidence. */
  ofQuestion(question: string, sample = ''): Exchange[] {
    return this.#where('question = ? AND sample = ? ORDER BY id', question, sample);
  }

  /** All that a question's trials can be served as evidence: what was recorded, then what was topped up. */
  evidenceOf(question: string): Exchange[] {
    return this.#where("question = ? AND sample IN ('', ?) ORDER BY sample, id", question, TOP_UP);
  }

  /** Every exchange, read a page at a time, so that the caller may query between two of them. */
  *all(): Generator<Exchange> {
    let page = this.#where('id > ? ORDER BY id LIMIT ?', 0, PAGE);
    for (let last = page.at(-1); last; last = page.at(-1)) {
      yield* page;
      page = this.#where('id > ? ORDER BY id LIMIT ?', last.id, PAGE);
    }
  }

  /** The first of those by key. */
  someOfQuestion(question: string, sample: string, most: number): Exchange[] {
    const checked = this.checked.items.find((one) => one.question === question)?.samples[sample];
    const rows = checked
      ? this.#sql.rowsFromJson<ExchangeRow>('exchanges', checked.slice(0, most))
      : this.#sql.rows<ExchangeRow>(firstByKey(most), question, sample);
    return rows.map(fromRow);
  }

  /** Its earliest evidence. A download that was made before any trial is filed as a token, and is none. */
  firstOfQuestion(question: string): Exchange | undefined {
    return this.#where("question = ? AND sample = '' AND kind <> 'token' ORDER BY id LIMIT 1", question)[0];
  }

  /** Whether any of a question's requests was answered, if only until the client hung up. */
  hasAnswers(question: string): boolean {
    const answered = "(failure IS NULL OR (failure ->> 'cause' = 'aborted' AND status > 0))";
    return (
      this.#sql.statement(`SELECT 1 FROM exchanges WHERE question = ? AND ${answered} LIMIT 1`).get(question) !==
      undefined
    );
  }

  hasOrigin(origin: string): boolean {
    return this.#where('url GLOB ? LIMIT 1', `${origin}/*`).length > 0;
  }

  request({ method, url, requestHeaders, requestHash }: Exchange): HttpRequest {
    return { method, url, headers: requestHeaders, body: this.#bodies.get(requestHash) };
  }

  response({ status, responseHeaders, responseHash }: Exchange): HttpResponse {
    return { status, headers: responseHeaders, body: this.#bodies.get(responseHash) };
  }

  #where(condition: string, ...parameters: Value[]): Exchange[] {
    return this.#sql.rows<ExchangeRow>(`SELECT * FROM exchanges WHERE ${condition}`, ...parameters).map(fromRow);
  }
}
