import type { Chat } from './conversation.ts';

export interface SearchResult {
  url: string;
  text: string;
  title?: string | null;
  published?: string | null;
}

export interface SearchRequest {
  query: string;
  /** How many results are wanted. */
  count: number;
  /** The question's as-of time, where it has one. */
  asOf: string | undefined;
  /** The configuration's `params.search`. */
  options: Record<string, unknown>;
}

export type SearchFunction = (request: SearchRequest) => SearchResult[] | Promise<SearchResult[]>;

/** All that a stage can do to the world. */
export interface Tools {
  chat: Chat;
  search: SearchFunction;
  /** A model's own name, without the prefix of its endpoint. */
  nameOf(model: string): string;
}
