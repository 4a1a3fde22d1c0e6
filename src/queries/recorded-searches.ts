import { type Exchange, TOP_UP } from '../domain/exchange.ts';
import type { Document } from '../domain/provider.ts';
import type { Recording } from '../store/recording.ts';

export interface RecordedSearch {
  question: string;
  provider: string | null;
  query: string | null;
  /** 0 where no response arrived. */
  status: number;
  /** Why it failed; a provider can fail under status 200. */
  error: string | null;
  /** Why a reply that was frozen holds no documents, where that is not for want of results. */
  unreadable: string | null;
  capturedAt: string;
  documents: Document[];
}

/** The evidence of one question, or of all, in recorded order. */
export function* evidenceOf({ exchanges }: Recording, question?: string): Generator<Exchange> {
  for (const exchange of question === undefined ? exchanges.all() : exchanges.evidenceOf(question)) {
    if (exchange.sample === '' || exchange.sample === TOP_UP) yield exchange;
  }
}

/** In recorded order, failures among them, and one at a time: a recording can be far larger than memory. */
export function* recordedSearches(recording: Recording, only?: string): Generator<RecordedSearch> {
  for (const exchange of evidenceOf(recording, only)) {
    if (exchange.kind !== 'search') continue;
    const { question, provider, query, status, failure, unreadable, capturedAt } = exchange;
    const documents = recording.documents.of(exchange);
    const error = failure?.message ?? null;
    yield { question, provider, query: query || null, status, error, unreadable, capturedAt, documents };
  }
}
