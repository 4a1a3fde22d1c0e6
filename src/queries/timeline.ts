import { isUtf8 } from 'node:buffer';
import type { GuardDecision } from '../domain/guard.ts';
import type { Document, Usage } from '../domain/provider.ts';
import type { DocumentRef, LoggedRequest, Trial } from '../domain/trial.ts';
import { readConversation } from '../providers/conversations/read-conversation.ts';
import { MODEL_APIS } from '../providers/index.ts';
import type { Recording } from '../store/recording.ts';
import { callNumberer, type ModelCallRecord } from './model-calls.ts';

/** A request, with the documents that it was served as places on a list. */
export interface TimelineStep extends Omit<LoggedRequest, 'documents'> {
  documents: number[];
  /** These three are null where no stored exchange answered it. */
  status: number | null;
  error: string | null;
  durationMs: number | null;
  /** These two are for a model call. */
  answer: { model: string | null; text: string; usage: Usage | null } | null;
  conversation: ModelCallRecord | null;
  /** These two are for plain HTTP: the request's body and the response's, where they are text. */
  sent: string | null;
  body: string | null;
}

type Answered = Omit<TimelineStep, keyof LoggedRequest>;

const UNREAD: Answered = {
  ...{ status: null, error: null, durationMs: null },
  ...{ answer: null, conversation: null, sent: null, body: null },
};

export interface Timeline extends Trial {
  requests: TimelineStep[];
  /** Those that flagged or blocked. */
  decisions: GuardDecision[];
}

/** The distinct documents that some trials were served, each read once. Without `texts`, no body is read. */
export class DocumentList {
  readonly documents: Document[] = [];
  readonly #recording: Recording;
  readonly texts: boolean;
  readonly #byExchange = new Map<number, Document[]>();
  readonly #byRef = new Map<Document, number>();
  readonly #byContent = new Map<string, number>();

  constructor(recording: Recording, { texts }: { texts: boolean }) {
    this.#recording = recording;
    this.texts = texts;
  }

  placesOf({ kind, exchange, documents }: LoggedRequest): number[] {
    if (documents) return documents.flatMap(([from, rank]: DocumentRef) => this.#place(this.#read(from)[rank]));
    const returnsDocuments = exchange !== null && (kind === 'search' || kind === 'fetch');
    return returnsDocuments ? this.#read(exchange).flatMap((document) => this.#place(document)) : [];
  }

  #read(exchange: number): Document[] {
    const { documents, exchanges } = this.#recording;
    const found =
      this.#byExchange.get(exchange) ??
      (this.texts
        ? documents.of(exchanges.get(exchange))
        : documents.entriesOf(exchange).map(({ url, title, published }) => ({ url, title, published, text: '' })));
    this.#byExchange.set(exchange, found);
    return found;
  }

  /** One page can come with different snippets, and the snippet is what was read: each is its own document. */
  #place(document: Document | undefined): number[] {
    if (!document) return [];
    const known = this.#byRef.get(document);
    if (known !== undefined) return [known];
    const content = `${document.url}\n${document.text}\n${document.page ?? ''}`;
    const place = this.#byContent.get(content) ?? this.documents.push(document) - 1;
    this.#byContent.set(content, place);
    this.#byRef.set(document, place);
    return [place];
  }
}

const textIn = (body: Buffer): string | null => (body.length > 0 && isUtf8(body) ? body.toString() : null);

function answerTo({ exchanges }: Recording, id: number, numberCall: ReturnType<typeof callNumberer>): Answered {
  const exchange = exchanges.get(id);
  const { kind, status, failure, durationMs, model, provider } = exchange;
  const facts = { ...UNREAD, status, error: failure?.message ?? null, durationMs };
  if (kind !== 'model' && kind !== 'http') return facts;
  const [request, response] = [exchanges.request(exchange), exchanges.response(exchange)];
  if (kind === 'http') return { ...facts, sent: textIn(request.body), body: textIn(response.body) };
  const api = failure ? undefined : MODEL_APIS.find(({ name }) => name === provider);
  const text = api?.readResponse(response).text ?? '';
  return {
    ...facts,
    answer: model && { model: model.answeredAs ?? model.requested, text, usage: model.usage },
    conversation: numberCall(readConversation(provider ?? '', request, response)),
  };
}

/** `requests` is for a trial that is not stored. Where the list holds no texts, no exchange is read. */
export function timelineOf(
  recording: Recording,
  trial: Trial,
  list: DocumentList,
  requests: LoggedRequest[] = recording.trials.requests(trial.id),
): Timeline {
  const numberCall = callNumberer();
  return {
    ...trial,
    requests: requests.map((request) => ({
      ...request,
      ...(list.texts && request.exchange !== null ? answerTo(recording, request.exchange, numberCall) : UNREAD),
      documents: list.placesOf(request),
    })),
    decisions: recording.trials.decisions(trial.id).filter(({ outcome }) => outcome !== 'allow'),
  };
}
