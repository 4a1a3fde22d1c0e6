import { readPublished } from './dates.ts';
import { all, parseHtml } from './markup.ts';

/** Open Graph's. `Last-Modified` is no use here: for a page that is made on request it is always now. */
const DATE_TAGS = ['article:modified_time', 'article:published_time'];

/** When an HTML page says that its text was last written. */
export function pageDate(html: string, now: Date): string | null {
  const tags = all(parseHtml(html), 'meta').map(({ attribs }) => attribs);
  const stated = DATE_TAGS.map((wanted) => tags.find(({ property, name }) => (property ?? name) === wanted)?.content);
  return stated.map((date) => readPublished(date, now)).find((date) => date !== null) ?? null;
}
