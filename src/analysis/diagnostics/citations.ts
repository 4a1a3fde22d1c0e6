/** Stops at quotes, angle brackets and the punctuation of scripts that put no space after a URL. */
const URL_IN_TEXT = /https?:\/\/[^\s<>"`\\[\]\u2018-\u201f\u3000-\u303f\uff00-\uffef]+/gi;
const TRAILING_PUNCTUATION = ".,;:!?'*";

/** Cuts at a bracket that the URL did not open, so `(see https://a.test/b_(c)).` keeps one of the two. */
function withoutProse(match: string): string {
  let end = 0;
  for (let open = 0; end < match.length; end++) {
    if (match[end] === '(') open++;
    else if (match[end] === ')' && --open < 0) break;
  }
  while (TRAILING_PUNCTUATION.includes(match[end - 1] ?? ' ')) end--;
  return match.slice(0, end);
}

export function urlsIn(text: string): string[] {
  return (text.match(URL_IN_TEXT) ?? []).map(withoutProse);
}

export function withoutUrls(text: string): string {
  return text.replace(URL_IN_TEXT, ' ');
}

/** One spelling for a page: without its scheme, `www.`, fragment, tracking parameters or last slash. */
export function pageOf(url: string): string {
  if (!URL.canParse(url)) return url;
  const { host, pathname, searchParams } = new URL(url);
  const query = new URLSearchParams([...searchParams].filter(([name]) => !name.startsWith('utm_')));
  return `${host.replace(/^www\./, '')}${pathname.replace(/\/$/, '')}?${query}`;
}
