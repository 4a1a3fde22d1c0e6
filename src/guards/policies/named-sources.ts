import type { Call } from '../call.ts';

const SOURCE_KEY =
  /(?:^|[^a-z])(?:url|uri|link|href|domain|site|website|host|hostname)s?(?:_?(?:filter|list|names?))?$/;
/** Names what is not to be read. `blockExplorerUrl` does not. */
const EXCLUDING_KEY = /^(?:exclud|blocked|block_?(?:list|domains|sites|hosts|urls|$))/i;
const WHOLE_URL = /^[a-z][a-z\d+.-]{0,30}:[/\\]{2}/i;

function siteOperators(text: string): string[] {
  return Array.from(text.matchAll(/(?<![\w-])site: ?["']?([^\s"')]+)/gi), ([, site = '']) => site);
}

function namesSource(key: string): boolean {
  return SOURCE_KEY.test(key.replace(/[A-Z]+/g, (capitals) => `_${capitals.toLowerCase()}`));
}

/** The items of a list stand under the list's own key. */
function entriesOf(value: object, key: string): [string, unknown][] {
  if (Array.isArray(value) || value instanceof Set) return [...value].map((item) => [key, item]);
  if (value instanceof Map || value instanceof URLSearchParams)
    return [...value].map(([name, inner]) => [String(name), inner]);
  return Object.entries(value);
}

function sourcesIn(root: unknown): string[] {
  const found: string[] = [];
  const seen = new Set<unknown>();
  const pending: [value: unknown, key: string][] = [[root, '']];
  for (const [value, key] of pending) {
    if (value instanceof URL) found.push(value.href);
    else if (typeof value === 'string') {
      const text = value.trim();
      const isSource = namesSource(key) || WHOLE_URL.test(text) || (/^sources?$/i.test(key) && /^\S+\.\w/.test(text));
      for (const source of isSource
        ? text.split(WHOLE_URL.test(text) ? /,?\s+|,(?=https?:)/ : /[\s,;]+/)
        : siteOperators(text))
        if (source) found.push(source);
    } else if (typeof value === 'object' && value !== null && !seen.has(value)) {
      seen.add(value);
      for (const [name, inner] of entriesOf(value, key)) if (!EXCLUDING_KEY.test(name)) pending.push([inner, name]);
    }
  }
  return found;
}

/** The addresses and domains that a call asks to read. A search API's own host is a carrier, not a source. */
export function namedSources({ kind, url, lookup, arguments: given }: Call): string[] {
  if (kind === 'model') return [];
  if (lookup?.kind === 'fetch') return lookup.urls;
  if (lookup) return [...lookup.includeDomains, ...siteOperators(lookup.query)];
  return url ? [url.href] : sourcesIn(given);
}
