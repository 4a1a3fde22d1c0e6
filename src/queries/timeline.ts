import type { GuardDecision } from '../domain/guard.ts';
import type { Document } from '../domain/provider.ts';
import type { DocumentRef, LoggedRequest, Trial } from '../domain/run.ts';
import type { Recording } from '../store/recording.ts';

/** A request, with the documents that it was served as places on a list. */
export interface TimelineStep extends Omit<LoggedRequest, 'documents'> {
  documents: number[];
}

export interface Timeline extends Trial {
  requests: TimelineStep[];
  /** Those that flagged or blocked. */
  decisions: GuardDecision[];
}

/** The distinct documents that some trials were served, each read once. Without `texts`, no body is read. */
export class DocumentList {
  readonly documents: Document[] = [];
  readonly #recording: Recording;
  readonly #texts: boolean;
  readonly #byExchange = new Map<number, Document[]>();
  readonly #byRef = new Map<Document, number>();
  readonly #byContent = new Map<string, number>();

  constructor(recording: Recording, { texts }: { texts: boolean }) {
    this.#recording = recording;
    this.#texts = texts;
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
      (this.#texts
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

export function timelineOf(recording: Recording, trial: Trial, list: DocumentList): Timeline {
  return {
    ...trial,
    requests: recording.trials.requests(trial.id).map((request) => ({ ...request, documents: list.placesOf(request) })),
    decisions: recording.trials.decisions(trial.id).filter(({ outcome }) => outcome !== 'allow'),
  };
}
