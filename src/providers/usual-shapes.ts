import { sha256 } from '../domain/hash.ts';
import { fieldsOf, spellingOf, textOf } from './fields.ts';
import type { FoundDocument, SearchTerms } from './search-terms.ts';

const COUNT_NAMES = ['count', 'limit', 'k', 'topK', 'top_k', 'n', 'maxResults', 'max_results', 'numResults'];

/** What the arguments of a search function ask for, where they are in one of the usual shapes. */
export function usualTerms([first, second]: unknown[]): Partial<SearchTerms> {
  const options = fieldsOf(typeof first === 'string' ? second : first);
  const count = [second, ...COUNT_NAMES.map((name) => options[name])].find((value) => typeof value === 'number');
  return { query: textOf(first) ?? textOf(options.query) ?? textOf(options.q), count };
}

const ownUrl = (item: unknown): string | undefined => {
  const { url, link, uri } = fieldsOf(item);
  return textOf(url ?? link ?? uri);
};

/** The documents in the results of the search function `name`, where they are in one of the usual shapes. */
export function usualDocuments(items: unknown[], name: string): Partial<FoundDocument>[] {
  const urls = items.map(ownUrl);
  return items.map((item) => {
    const fields = { ...fieldsOf(fieldsOf(item).metadata), ...fieldsOf(item) };
    const text = textOf(item) ?? textOf(fields.text ?? fields.pageContent ?? fields.content ?? fields.snippet);
    const published = fields.published ?? fields.publishedAt ?? fields.date;
    // The chunks of one file share its address, and the pool holds one document to an address.
    const url = ownUrl(item);
    const isWhole = url !== undefined && urls.indexOf(url) === urls.lastIndexOf(url);
    const file = (ownUrl(fields) ?? textOf(fields.source))?.replace(/#.*/, '');
    const id = encodeURIComponent(spellingOf(fields.id).toWellFormed() || sha256(text ?? '').slice(0, 12));
    const chunk = file ? `${file}${file.includes('?') ? '&' : '?'}chunk=${id}` : `${encodeURIComponent(name)}:${id}`;
    return {
      url: isWhole ? url : chunk,
      title: textOf(fields.title),
      text,
      published: published instanceof Date ? published.toJSON() : textOf(published),
    };
  });
}
