import { parseExact } from '../domain/exact-json.ts';
import { type HttpResponse, jsonOf, jsonResponse } from '../domain/http.ts';
import { isRecord } from '../domain/json.ts';
import { LIMITS } from '../domain/limits.ts';
import { readLeadingDate, readPublished } from '../providers/dates.ts';
import { amountOf, type Fields, fieldsOf, listOf, textOf } from '../providers/fields.ts';
import { isAfterAsOf } from './leakage.ts';

/** The more exact spellings come first. */
const DATE_FIELDS = [
  ...[
    'revised',
    'page_age',
    'iso_date',
    'published_at',
    'publishedAt',
    'published_date',
    'publishedDate',
    'publishedTime',
  ],
  ...['article:published_time', 'datepublished', 'datePublished', 'publicationDate', 'pub_date', 'published'],
  ...['date', 'age', 'Posted', 'timestamp', 'uploaddate'],
];
const TEXT_FIELDS = [
  ...['title', 'snippet', 'description', 'text', 'content', 'summary', 'answer', 'question', 'headline', 'name'],
  ...['excerpt', 'abstract', 'body', 'articlebody', 'og:title', 'og:description', '*'],
];
/** Parts of a result that date the whole of it. */
const DETAILS = ['article', 'attributes', 'video', 'metadata'];
/** What a provider wrote from its results, the late ones among them. */
const GENERATED = ['answer', 'ai_overview', 'summarizer', 'context', 'output', 'as_string'];

/** A part of a search reply that has text and a date: a result, a news block's story, an answer box, a sitelink. */
export interface DatedText {
  url: string | undefined;
  title: string | null;
  published: string;
  /** The addresses of the results that it is nested in. */
  within: string[];
}

const urlOf = ({ url, link, article_url }: Fields): string | undefined => textOf(url ?? link ?? article_url);

function dateOf(part: unknown, capturedAt: Date): string | null {
  if (typeof part === 'string') return readLeadingDate(part, capturedAt);
  const fields = fieldsOf(part);
  const texts = TEXT_FIELDS.map((name) => fields[name]).filter((text) => typeof text === 'string');
  if (texts.length === 0) return null;
  for (const holder of [fields, ...DETAILS.map((name) => fields[name]).filter(isRecord)]) {
    for (const name of DATE_FIELDS) {
      const date = readPublished(holder[name], capturedAt);
      if (date) return date;
    }
  }
  const leading = texts.map((text) => readLeadingDate(text, capturedAt)).find(Boolean);
  return leading ?? (amountOf(fields.year) ? readPublished(`${fields.year}-01-01`, capturedAt) : null);
}

/**
 * JSON data without its parts that are dated after `asOf`, and those parts. It knows no provider, so that a block which
 * one adds tomorrow is covered too. `kept` is undefined where the whole is late.
 */
export function splitLateText(data: unknown, capturedAt: Date, asOf: string): { kept: unknown; late: DatedText[] } {
  const late: DatedText[] = [];
  const keep = (part: unknown, within: string[], depth: number): unknown => {
    const [published, url] = [dateOf(part, capturedAt), urlOf(fieldsOf(part))];
    if (published && isAfterAsOf(published, asOf)) {
      late.push({ url, title: textOf(fieldsOf(part).title) ?? null, published, within });
      return undefined;
    }
    if (depth > LIMITS.nesting) return part;
    const keepInner = (inner: unknown): unknown => keep(inner, url ? [...within, url] : within, depth + 1);
    if (Array.isArray(part)) return part.map(keepInner).filter((item) => item !== undefined);
    if (!isRecord(part) || Object.getPrototypeOf(part) !== Object.prototype) return part;
    // A field's own text was judged with the part that holds it.
    return Object.fromEntries(
      Object.entries(part).map(([name, inner]) => [name, typeof inner === 'object' ? keepInner(inner) : inner]),
    );
  };
  const kept = keep(data, [], 0);
  return { kept: late.length > 0 ? kept : data, late };
}

/** Brave lays out its page with indexes into the other blocks. */
function withoutDanglingIndexes(reply: Fields): Fields {
  const exists = (place: unknown): boolean => {
    const { type, index } = fieldsOf(place);
    return (amountOf(index) ?? 0) < listOf(fieldsOf(reply[String(type)]).results).length;
  };
  const columns = Object.entries(fieldsOf(reply.mixed));
  return Object.fromEntries(columns.map(([name, list]) => [name, Array.isArray(list) ? list.filter(exists) : list]));
}

/** A JSON reply without its late parts, or anything generated from them. Undefined where it has none. */
export function withoutLateText(response: HttpResponse, capturedAt: Date, asOf: string): HttpResponse | undefined {
  const json = jsonOf(response.body);
  if (json === undefined) return undefined;
  const { kept = {}, late } = splitLateText(parseExact(response.body.toString()) ?? json, capturedAt, asOf);
  if (late.length === 0) return undefined;
  if (isRecord(kept)) {
    for (const name of GENERATED) kept[name] &&= typeof kept[name] === 'string' ? null : undefined;
    kept.mixed &&= withoutDanglingIndexes(kept);
  }
  return { ...response, body: jsonResponse(kept).body };
}
