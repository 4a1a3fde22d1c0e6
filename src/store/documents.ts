import type { DocumentEntry, Exchange, NewExchange } from '../domain/exchange.ts';
import { parseRequest } from '../domain/http.ts';
import type { Document, SearchProvider } from '../domain/provider.ts';
import { SEARCH_PROVIDERS } from '../providers/index.ts';
import type { Bodies } from './bodies.ts';
import type { Connection } from './connection.ts';
import { damaged } from './sqlite.ts';

type Text = Pick<Document, 'url' | 'text' | 'page'>;

const builtIn = (name: string | null): SearchProvider | undefined =>
  SEARCH_PROVIDERS.find((provider) => provider.name === name);

/**
 * The documents that each exchange returned. A text is stored once, inside its response, and read out on demand; only
 * the texts of a user's own provider are stored apart, because the recording must open without that provider's code.
 */
export class Documents {
  readonly #sql: Connection;
  readonly #bodies: Bodies;

  constructor(sql: Connection, bodies: Bodies) {
    this.#sql = sql;
    this.#bodies = bodies;
  }

  keepTexts({ provider, documents }: NewExchange): string | null {
    if (documents.length === 0 || builtIn(provider)) return null;
    const texts: Text[] = documents.map(({ url, text, page }) => ({ url, text, page }));
    return this.#bodies.put(Buffer.from(JSON.stringify(texts)));
  }

  add(exchange: number, documents: Document[]): void {
    for (const [rank, { url, title, published }] of documents.entries()) {
      this.#sql.put('documents', { exchange, rank, url, title, published });
    }
  }

  /** Cheap: no body is read. */
  entriesOf(exchange: number): DocumentEntry[] {
    return this.#sql.rows('SELECT * FROM documents WHERE exchange = ? ORDER BY rank', exchange);
  }

  /** With their texts; a document's index is its rank. A `source` is for writing answers, not for showing. */
  of(exchange: Exchange): Document[] {
    const entries = this.entriesOf(exchange.id);
    if (this.#bodies.areWithheld)
      return entries.map(({ url, title, published }) => ({ url, title, published, text: '' }));
    const texts = entries.length === 0 ? [] : this.#texts(exchange);
    if (texts.length !== entries.length) {
      throw damaged(this.#sql.path, `exchange ${exchange.id} lists other documents than its response holds`);
    }
    return entries.map(({ rank, url, title, published }) => {
      const found = texts[rank];
      if (found?.url.toWellFormed() !== url) {
        throw damaged(this.#sql.path, `document ${rank} of exchange ${exchange.id} is not in its response`);
      }
      return { ...found, url, title, published };
    });
  }

  #texts(exchange: Exchange): Text[] {
    if (exchange.textsHash !== null) return JSON.parse(this.#bodies.get(exchange.textsHash).toString());
    const { method, url, status } = exchange;
    const result = builtIn(exchange.provider)?.readResponse(
      { status, headers: exchange.responseHeaders, body: this.#bodies.get(exchange.responseHash) },
      parseRequest({ method, url, headers: exchange.requestHeaders, body: this.#bodies.get(exchange.requestHash) }),
      new Date(exchange.capturedAt),
    );
    return result && 'documents' in result ? result.documents : [];
  }

  /** Whether any search, for any question, returned this address. */
  hasUrl(url: string): boolean {
    return this.#sql.statement('SELECT 1 FROM documents WHERE url = ? LIMIT 1').get(url) !== undefined;
  }
}
