import type { FoundDocument } from '../search-terms.ts';

const TITLE_LINE = /^[^\w\n]{0,8}(?:\d+[^\w\n]{1,8})?title[^\w\n]{0,3}:[ *]*(.*)/im;
const DATE_LINE = /^[^\w\n]{0,8}(?:published|publication|date)[\w *]{0,12}:[ *]*(.*)/im;
const URL_LINE = /^[^\w\n]{0,8}(?:url|link|source)[^\w\n]{1,8}(https?:\/\/[^\s<>"]+)/im;
const ANY_URL = /https?:\/\/[^\s<>")\]]*[^\s<>")\].,;:]/;
const NOTHING_FOUND = /^.{0,40}\bno\b.{0,40}\b(results?|match(es)?|found)\b.{0,200}$/is;

/** Joins each part to the last that `opens` a result. What comes before the first is a heading, and is dropped. */
function gather(parts: string[], opens: RegExp, joint: string): string[] {
  const results: string[][] = [];
  for (const part of parts) {
    if (opens.test(part)) results.push([]);
    results.at(-1)?.push(part);
  }
  return results.map((result) => result.join(joint).trim());
}

/** The results in a text written for a model to read, and what stands between two of them. */
export function splitProse(text: string): { results: string[]; joint: string } {
  const hasParagraphs = /\n\r?\n/.test(text.trim());
  const joint = hasParagraphs ? '\n\n' : '\n';
  const firstTitle = text.search(TITLE_LINE);
  // A title that comes after an address is in some result's own text, or does not open its result.
  if (firstTitle >= 0 && !ANY_URL.test(text.slice(0, firstTitle)))
    return { results: gather(text.split('\n'), TITLE_LINE, '\n'), joint };
  const parts = text.split(hasParagraphs ? /\n(?:\r?\n)+/ : '\n').filter((part) => part.trim() !== '');
  const opens = [URL_LINE, ANY_URL].find((pattern) => pattern.test(text));
  if (opens) return { results: gather(parts, opens, joint), joint };
  return { results: parts.length === 1 && NOTHING_FOUND.test(text) ? [] : parts, joint };
}

export function readProse(text: string): Partial<FoundDocument> {
  const url = text.match(URL_LINE)?.[1] ?? text.match(ANY_URL)?.[0];
  return { url, title: text.match(TITLE_LINE)?.[1]?.trim(), text, published: text.match(DATE_LINE)?.[1]?.trim() };
}

/** A document from another source, on one line if the tool's `example` of a result is. */
export function writeProse({ url, title, text, published }: FoundDocument, example: string): string {
  const fields = Object.entries({ Title: title ?? url, URL: url, Published: published, Content: text });
  const lines = fields.flatMap(([label, value]) => (value ? `${label}: ${value}` : []));
  return example.includes('\n') ? lines.join('\n') : lines.join(' ').replace(/\s+/g, ' ');
}
