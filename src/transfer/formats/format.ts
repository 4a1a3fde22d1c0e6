import type { Failure } from '../../domain/exchange.ts';
import type { HttpRequest, HttpResponse } from '../../domain/http.ts';
import type { Document } from '../../domain/provider.ts';

/** What our own export states, because it cannot be worked out again without the scenario that recorded it. */
export interface StatedFacts {
  key?: string;
  sample?: string;
  failure?: Omit<Failure, 'trial'>;
  /** What a user's own provider read. */
  lookup?: { kind: 'search' | 'fetch'; query: string | null; documents: Document[] };
}

export interface ImportedExchange {
  request: HttpRequest;
  response: HttpResponse;
  /** ISO 8601, where the file tells. */
  capturedAt?: string;
  /** The question's id, where the file tells. */
  question?: string;
  /** The search provider, where the file tells. */
  provider?: string;
  stated?: StatedFacts;
}

export interface ExportedExchange extends ImportedExchange {
  question: string;
  capturedAt: string;
  query: string | null;
  durationMs: number;
}

export interface ReadOptions {
  /** The search API that the user named. */
  provider?: string | undefined;
  /** Takes the reason for each entry that is left out. */
  skip(reason: string): void;
  /** A body that the recorder saved apart, by its name. Undefined where it is not there. */
  attachment?(name: string): Buffer | undefined;
}

/** One kind of JSON or YAML file that `import` reads. */
export interface TrafficFormat {
  name: string;
  /** It holds bodies as trees, so its numbers must keep every digit. */
  exactNumbers?: boolean;
  recognises(data: unknown): boolean;
  read(data: unknown, place: string, options: ReadOptions): ImportedExchange[];
}
