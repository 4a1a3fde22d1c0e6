import type { HeaderMap } from '../../domain/http.ts';

type Asked = { url: URL; headers: HeaderMap };

const FORMAT = ['x-respond-with', 'x-return-format'];
/** These ask for something other than a page's text as Markdown. */
const RESHAPING = ['x-target-selector', 'x-with-links-summary', 'x-with-images-summary', 'x-markdown-chunking'];
const OPTIONS = [...FORMAT, ...RESHAPING, 'x-site', 'x-remove-selector', 'x-retain-images', 'x-retain-links'];

export function formatOf({ headers }: Asked): string {
  return FORMAT.map((name) => headers[name]).find(Boolean) ?? 'content';
}

export function wantsJson({ headers: { accept = '' } }: Asked): boolean {
  return accept.includes('json') && !/text\/plain|\*\/\*/.test(accept);
}

export function isPlain(asked: Asked): boolean {
  const { headers } = asked;
  const isReshaped = RESHAPING.some((name) => headers[name] && headers[name] !== 'false');
  return (
    /^(content|markdown|no-content)$/.test(formatOf(asked)) && !headers.accept?.includes('event-stream') && !isReshaped
  );
}

/** Jina takes its options as headers, so they are part of what a request asks. Empty for any other host. */
export function jinaOptions(asked: Asked): HeaderMap {
  if (!/^[rs]\.jina\.ai$/.test(asked.url.hostname)) return {};
  const given = Object.entries(asked.headers).filter(([name]) => OPTIONS.includes(name));
  return { ...Object.fromEntries(given), ...(wantsJson(asked) && { accept: 'application/json' }) };
}
