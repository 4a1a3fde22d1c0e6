import { HIDE, SHOW } from './fold.ts';
import { replaceEach } from './replace-each.ts';

const INLINE = new Set('a abbr b big code del em font i ins mark s small span strong sub sup u wbr'.split(' '));
const EMPTY = new Set('area base br col embed hr img input link meta source track wbr'.split(' '));
const BLOCK = new Set(
  `article aside blockquote body button caption center dd details div dl dt figcaption figure footer form h1 h2 h3 h4
  h5 h6 head header html iframe label li main nav noscript ol option p path picture pre script section select style
  summary svg table tbody td template textarea tfoot th thead time title tr ul video`.split(/\s+/),
);

/** A tag cannot hold another `<`, so a failed match never reads past the next one. */
const MARKUP = /<!--|-->|<(\/?)([a-z][a-z\d]{0,11})(?=[\s/>])([^<>]*)>/gi;
const HIDING =
  /\shidden(?![\w-])|display: ?none|visibility: ?hidden|(?:font-size|opacity|height): ?0(?![.\d])|font-size: ?1px|[^-]color: ?(?:white|transparent|#fff(?:fff)?\b)|(?:left|top|indent): ?-\d{3}/i;
/** Attribute values that read as prose. */
const WORDY_VALUE = /(?<!class|style|srcset|sizes|viewbox|\sd|rel)=(?:"([^"]*)"|'([^']*)')/gi;

function attributeText(attributes: string): string {
  let text = '';
  for (const [, double, single] of attributes.matchAll(WORDY_VALUE)) {
    const value = double ?? single ?? '';
    if (/\s/.test(value) || /[?&]\w{1,20}=[{[$]/.test(value)) text += `${HIDE}${value}${SHOW}`;
  }
  return text;
}

/**
 * Drops HTML's own tags, and encloses in HIDE and SHOW what a browser would not display: comments, hidden elements and
 * attribute text. Other tags stay, since `<system>` is evidence.
 */
export function stripHtml(text: string): string {
  if (!text.includes('<')) return text;
  let hiddenUntil: string | undefined;
  return replaceEach(text, MARKUP, ([markup, closing, tagName, attributes = '']) => {
    const name = tagName?.toLowerCase() ?? 'comment';
    if (tagName && !INLINE.has(name) && !BLOCK.has(name) && !EMPTY.has(name)) return markup;
    const gap = INLINE.has(name) || !tagName ? '' : '\n';
    if (closing || markup === '-->') {
      if (hiddenUntil !== name) return tagName ? gap : markup;
      hiddenUntil = undefined;
      return SHOW + gap;
    }
    const inner = attributes.includes('=') ? attributeText(attributes) : '';
    if (hiddenUntil) return inner ? `${gap}${inner}${HIDE}` : gap;
    if (EMPTY.has(name) || (tagName && name !== 'template' && !HIDING.test(attributes))) return gap + inner;
    hiddenUntil = name;
    return gap + inner + HIDE;
  });
}
