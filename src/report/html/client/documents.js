import { counted, element, withProperties } from './dom.js';

function webAddress(text) {
  try {
    const url = new URL(text);
    return url.protocol === 'https:' || url.protocol === 'http:' ? url : undefined;
  } catch {
    return undefined;
  }
}

/** A title that opens to the text as it was served. Only an http(s) address becomes a link. */
export function documentCard({ url, title, text, cut, published, afterAsOf }, { hasTexts }, note) {
  const address = webAddress(url);
  const about = [address?.hostname.replace(/^www\./, ''), published?.slice(0, 10) ?? 'undated']
    .filter(Boolean)
    .join(' · ');
  const link = address
    ? withProperties(element('a', url), { href: address.href, target: '_blank', rel: 'noopener noreferrer' })
    : url;
  const missing = hasTexts
    ? cut > 0 && `${counted(cut, 'more character')} cut to fit.`
    : 'The text was cut to fit the page.';
  return element(
    'details.document',
    element(
      'summary',
      title || url,
      note && element('span.chip.apart', note),
      afterAsOf && element('span.chip.warning', 'after asOf'),
      element('span.quiet', about, element('span.preview', text && ` · ${text.slice(0, 200)}`)),
    ),
    text && element('p.text', text),
    missing && element('p.quiet', missing),
    element('p.quiet', link),
  );
}

const FIRST_DOCUMENTS = 5;

export function firstFew(cards) {
  if (cards.length <= FIRST_DOCUMENTS + 1) return cards;
  const rest = cards.slice(FIRST_DOCUMENTS);
  return [...cards.slice(0, FIRST_DOCUMENTS), element('details.rest', element('summary', `${rest.length} more`), rest)];
}

const servedTo = (trials) =>
  new Set(trials.flatMap(({ entries }) => entries.flatMap(({ documents = [] }) => documents)));

/** The documents that only one side saw, side by side, then those that they shared. */
export function documentComparison(evidence, sides) {
  const seen = sides.map(({ trials }) => servedTo(trials));
  const shared = [...seen[0]].filter((place) => seen.every((places) => places.has(place)));
  const cards = (places, noteOn) =>
    places.map((place) => documentCard(evidence.documents[place], evidence, noteOn?.(place)));
  if (sides.length === 1)
    return [element('h3', `${counted(shared.length, 'document')} served`), element('div', firstFew(cards(shared)))];

  const only = seen.map((places) => [...places].filter((place) => !shared.includes(place)));
  const urlsOf = (places) => new Set([...places].map((place) => evidence.documents[place].url));
  const columns = sides.map(({ config }, side) => {
    const others = urlsOf(seen[1 - side]);
    const noteOn = (place) => others.has(evidence.documents[place].url) && 'both saw it, with other text';
    return element(
      'div',
      element('h4', `Only ${config} saw: ${only[side].length || 'none'}`),
      firstFew(cards(only[side], noteOn)),
    );
  });
  const alike = shared.length > 0 ? 'Both sides saw the same documents.' : 'Neither side was served a document.';
  const differ = only.flat().length > 0;
  return [
    element('h3', 'Documents'),
    differ ? element('div.sides.only', columns) : element('p', alike),
    differ
      ? shared.length > 0 && element('details', element('summary', `Both saw: ${shared.length}`), cards(shared))
      : element('div', firstFew(cards(shared))),
  ];
}
