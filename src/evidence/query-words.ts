import type { Document } from '../domain/provider.ts';
import { queryTermsOf, termsOf } from './ranking/terms.ts';

/** Words that people and models add to a query without changing what it asks for. */
const FILLER = new Set(
  `all article articles background best can context could current detail detailed details explain explained fact
  facts find give help i info information into it its know known latest look me more most need new news now
  overview please question recent reference references regarding related report reports results search should show
  some source sources status summary tell there this today up update updates us want we web were where who whom
  why wiki wikipedia would you`.split(/\s+/),
);
const READ_CHARACTERS = 2000;

/** What one question's recorded documents say about the words of its queries. */
export interface QuestionWords {
  /** Each word that some of them hold, with the share that do. */
  held: Map<string, number>;
  /** The same for their titles, in the singular or the plural. */
  inTitles: Map<string, number>;
}

/** The same for an English singular and its plural, however short. */
export const stemOf = (word: string): string => word.replace(/(?<=.{3})(?:ies|es|s|e|y)$/, '');

export function wordsOf(query: string): string[] {
  const terms = queryTermsOf(query);
  const telling = terms.filter((term) => !FILLER.has(term));
  return telling.length > 0 ? telling : terms;
}

/** Only the `wanted` words are kept, so that memory does not grow with the documents. */
export function readWords(documents: readonly Document[], wanted: ReadonlySet<string>): QuestionWords {
  const found = (text: string): Set<string> => new Set(termsOf(text).filter((word) => wanted.has(word)));
  const texts = new Set(documents.map(({ title, text }) => `${title ?? ''}\n${text.slice(0, READ_CHARACTERS)}`));
  const held = new Map<string, number>();
  for (const text of texts) for (const word of found(text)) held.set(word, (held.get(word) ?? 0) + 1 / texts.size);
  const titles = [...new Set(documents.map(({ title }) => title ?? ''))].map(
    (title) => new Set(termsOf(title).map(stemOf)),
  );
  const shareOfTitles = (stem: string): number => titles.filter((title) => title.has(stem)).length / titles.length;
  const shares = [...wanted].map((word) => [word, shareOfTitles(stemOf(word))] as const);
  return { held, inTitles: new Map(shares.filter(([, share]) => share > 0)) };
}
