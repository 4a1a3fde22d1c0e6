import type { Exchange } from '../../domain/exchange.ts';
import { parseRequest } from '../../domain/http.ts';
import type { Document } from '../../domain/provider.ts';
import { SEARCH_PROVIDERS } from '../../providers/index.ts';
import type { Recording } from '../../store/recording.ts';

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
export function evidenceOf({ exchanges }: Recording, question?: string): Iterable<Exchange> {
  return question === undefined ? exchanges.all() : exchanges.ofQuestion(question);
}

/** A user's own provider cannot be asked: a recording is read without its code. */
function whyUnreadable({ exchanges }: Recording, exchange: Exchange): string | null {
  const provider = SEARCH_PROVIDERS.find(({ name }) => name === exchange.provider);
  const [request, at] = [parseRequest(exchanges.request(exchange)), new Date(exchange.capturedAt)];
  if (exchange.status >= 300 || !provider?.readRequest(request, at)) return null;
  const result = provider.readResponse(exchanges.response(exchange), request, at);
  return 'unreadable' in result ? result.unreadable : null;
}

/** In recorded order, failures among them, and one at a time: a recording can be far larger than memory. */
export function* recordedSearches(recording: Recording, only?: string): Generator<RecordedSearch> {
  for (const exchange of evidenceOf(recording, only)) {
    if (exchange.kind !== 'search') continue;
    const { question, provider, query, status, failure, capturedAt } = exchange;
    const documents = recording.documents.of(exchange);
    const error = failure?.message ?? null;
    const unreadable = failure || documents.length > 0 ? null : whyUnreadable(recording, exchange);
    yield { question, provider, query: query || null, status, error, unreadable, capturedAt, documents };
  }
}
