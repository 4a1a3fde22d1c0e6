import { ExactNumber, stringifyExact } from '../../domain/exact-json.ts';
import { isRecord } from '../../domain/json.ts';
import { type Fields, textOf } from '../fields.ts';
import type { FoundDocument } from '../search-terms.ts';

const LIST_NAME = /^(\w*results?|documents|docs|items|hits|data|articles|papers|matches|organic|passages|chunks)$/i;

/** For each part of a document, the names that tools give it, the likeliest first. */
const FIELD_NAMES = {
  url: ['url', 'link', 'uri', 'href'],
  title: ['title', 'headline', 'name'],
  text: ['text', 'content', 'snippet', 'summary', 'abstract', 'description', 'body', 'pageContent', 'page_content'],
  published: ['published', 'published_date', 'publishedDate', 'published_at', 'publishedAt', 'pub_date', 'date'],
};

/** The path to the list of results in a tool's JSON. */
export function pathToList(json: unknown, depth = 0): string[] | undefined {
  if (Array.isArray(json)) return [];
  if (!isRecord(json) || depth > 2) return undefined;
  const named = Object.keys(json).filter((name) => LIST_NAME.test(name));
  // One result may have a list of its own, such as its authors.
  const isOneResult = [...FIELD_NAMES.url, 'title'].some((name) => name in json);
  const others = Object.keys(json).filter((name) => !isOneResult && [json[name]].flat().some(isRecord));
  for (const name of [...named, ...others]) {
    const rest = pathToList(json[name], depth + 1);
    if (rest) return [name, ...rest];
  }
  return undefined;
}

export function listAt(json: unknown, path: string[]): unknown[] {
  return path.reduce((inner, name) => (inner as Fields)[name], json) as unknown[];
}

/** The same shape with nothing said in it, since it answered another query. `kept` maps what is to carry over. */
export function blank(value: unknown, kept: ReadonlyMap<unknown, unknown> = new Map()): unknown {
  if (kept.has(value)) return kept.get(value);
  if (Array.isArray(value)) return [];
  if (typeof value === 'number' || value instanceof ExactNumber) return 0;
  if (isRecord(value))
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, blank(inner, kept)]));
  return typeof value === 'string' && !/^(ok|success)$/i.test(value) ? '' : value;
}

const nameIn = (record: Fields, names: string[]): string | undefined => names.find((name) => textOf(record[name]));

export function readRecord(record: Fields): Partial<FoundDocument> {
  const read = (names: string[]): string | undefined => textOf(record[nameIn(record, names) ?? '']);
  const { url, title, text, published } = FIELD_NAMES;
  return { url: read(url), title: read(title), text: read(text) ?? stringifyExact(record), published: read(published) };
}

/** A document from another source, with the fields of one of this tool's own results. */
export function writeRecord(document: FoundDocument, example: Fields): Fields {
  const fields = Object.entries(FIELD_NAMES).flatMap(([part, names]) => {
    const value = document[part as keyof typeof FIELD_NAMES];
    return value ? [[nameIn(example, names) ?? part, value]] : [];
  });
  return { ...(blank(example) as Fields), ...Object.fromEntries(fields) };
}
