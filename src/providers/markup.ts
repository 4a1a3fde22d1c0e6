import { createRequire } from 'node:module';
import type * as Parser from 'htmlparser2';

export type Element = ReturnType<typeof Parser.DomUtils.findAll>[number];
type Parent = Pick<Element, 'children'> | undefined;

/** Only a few sources speak XML or HTML, so the parser is loaded when one does. */
const parser = (): typeof Parser => createRequire(import.meta.url)('htmlparser2');

/** Characters that XML cannot hold, even escaped. */
const NOT_XML = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** The root element, where it is called `root`. The parser forgives anything, so a text that was cut short is refused here. */
export function parseXml(text: string, root: string): Element | undefined {
  const end = text.trimEnd();
  if (!end.endsWith(`</${root}>`) && !end.endsWith(`<${root}/>`)) return undefined;
  return first(parser().parseDocument(text, { xmlMode: true, withStartIndices: true, withEndIndices: true }), root);
}

export function parseHtml(text: string): Parent {
  return parser().parseDocument(text);
}

/** The elements under `parent` that have a tag's name, or a `.class`. */
export function all(parent: Parent, name: string): Element[] {
  const matches = (element: Element): boolean =>
    name.startsWith('.')
      ? (element.attribs.class?.split(/\s+/).includes(name.slice(1)) ?? false)
      : element.name === name;
  return parent ? parser().DomUtils.findAll(matches, parent.children) : [];
}

export function first(parent: Parent, name: string): Element | undefined {
  return all(parent, name)[0];
}

/** The text of an element, or of its first `name`, without tags or the space around it. */
export function textIn(parent: Parent, name?: string): string | undefined {
  const element = name === undefined ? parent : first(parent, name);
  const { filter, isText } = parser().DomUtils;
  return (
    element &&
    filter(isText, element.children)
      .map((node) => (isText(node) ? node.data : ''))
      .join('')
      .trim()
  );
}

/** An element as it stood in the text that `parseXml` read. */
export function sourceOf({ startIndex, endIndex }: Element, text: string): string {
  return text.slice(startIndex ?? 0, (endIndex ?? 0) + 1);
}

export function escaped(text: unknown): string {
  return String(text ?? '')
    .replace(NOT_XML, '')
    .replace(/[&<>"]/g, (mark) => ENTITIES[mark] ?? mark);
}

/** An element that holds this text. */
export function element(name: string, text: unknown): string {
  return `<${name}>${escaped(text)}</${name}>`;
}
