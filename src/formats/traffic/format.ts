import type { HttpRequest, HttpResponse } from '../../domain/http.ts';

export interface ImportedExchange {
  request: HttpRequest;
  response: HttpResponse;
  /** ISO 8601, where the file tells. */
  capturedAt?: string;
  /** The question's id, where the file tells. */
  question?: string;
  /** The provider, where the request's host does not tell. */
  provider?: string;
}

export interface ReadOptions {
  /** The search API that the user named. */
  provider?: string | undefined;
  /** Takes the reason for each entry that is left out. */
  skip(reason: string): void;
}

/** One kind of JSON or YAML file that `import` reads. */
export interface TrafficFormat {
  name: string;
  recognises(data: unknown): boolean;
  read(data: unknown, place: string, options: ReadOptions): ImportedExchange[];
}
