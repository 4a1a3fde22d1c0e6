import { stringifyExact, tryParseExact } from '../../domain/exact-json.ts';
import { isRecord } from '../../domain/json.ts';
import { type Fields, fieldsOf, recordsOf, textOf } from '../fields.ts';
import type { FoundDocument } from '../search-terms.ts';
import { readProse, splitProse, writeProse } from './prose.ts';
import { blank, listAt, pathToList, readRecord, writeRecord } from './result-list.ts';

/** One search result. A tool may give it twice: as data, and as content for a model to read. */
export interface ToolItem {
  value?: unknown;
  block?: Fields | undefined;
}

/** A document to serve, with the item that this same tool gave for it, if it did. */
export type ServedItem = FoundDocument & { item?: ToolItem | undefined };

/** How a tool lays its results out in `content`. */
interface Layout {
  items: ToolItem[];
  write(items: ToolItem[], kept: Map<unknown, unknown>): Fields[];
}

const textBlock = (text: string): Fields => ({ type: 'text', text });
const blockOf = ({ value, block }: ToolItem): Fields => block ?? textBlock(textOf(value) ?? stringifyExact(value));

function dataOf({ value, block = {} }: ToolItem): unknown {
  if (value !== undefined) return value;
  const text = textOf(block.text);
  if (text === undefined) return block.resource ?? block;
  const json = tryParseExact(text);
  return isRecord(json) ? json : text;
}

function withList(json: unknown, path: string[], items: ToolItem[], kept: Map<unknown, unknown>): unknown {
  const list = listAt(json, path);
  return blank(json, new Map([...kept, [list, items.map(dataOf)], [list.length, items.length]]));
}

function layoutOf(blocks: Fields[], structuredCount: number | undefined): Layout {
  const text = blocks.length === 1 ? textOf(blocks[0]?.text) : undefined;
  const json = tryParseExact(text ?? '');
  const path = pathToList(json);
  if (path) {
    return {
      items: listAt(json, path).map((value) => ({ value })),
      write: (items, kept) => [textBlock(stringifyExact(withList(json, path, items, kept)))],
    };
  }
  if (text === undefined || isRecord(json) || structuredCount === 1)
    return { items: blocks.map((block) => ({ block })), write: (items) => items.map(blockOf) };
  const { results, joint } = splitProse(text);
  return {
    items: results.map((result) => ({ block: textBlock(result) })),
    write: (items) => [textBlock(items.map((item) => blockOf(item).text).join(joint) || 'No results.')],
  };
}

function analyse({ content, structuredContent }: Fields): { layout: Layout; path?: string[]; items: ToolItem[] } {
  const path = pathToList(structuredContent);
  const values = path && listAt(structuredContent, path);
  const layout = layoutOf(recordsOf(content), values?.length);
  if (!values) return { layout, items: layout.items };
  const paired = values.length === layout.items.length ? layout.items : [];
  return { layout, path, items: values.map((value, at) => ({ value, block: paired[at]?.block })) };
}

/** The results in what a search tool returned: a list in its JSON, a block of content each, or a text with several. */
export function readToolResult(result: Fields): (Partial<FoundDocument> & { item: ToolItem })[] {
  return analyse(result).items.map((item) => {
    const data = dataOf(item);
    return { ...(isRecord(data) ? readRecord(data) : readProse(textOf(data) ?? stringifyExact(data))), item };
  });
}

/** A result that holds `documents`, in the shape of `example`, which is what the tool returned for another query. */
export function writeToolResult(
  documents: ServedItem[],
  query: string,
  example: { query: string; result: Fields },
): Fields {
  const { layout, path, items: exampleItems } = analyse(example.result);
  const model = exampleItems[0] && dataOf(exampleItems[0]);
  const items = documents.map(
    ({ item, ...document }) =>
      item ?? { value: isRecord(model) ? writeRecord(document, model) : writeProse(document, textOf(model) ?? '\n') },
  );
  const kept = new Map<unknown, unknown>([[example.query, query]]);
  const { content: exampleContent, structuredContent: data, _meta, ...rest } = example.result;
  const content = layout.write(items, kept);
  // The Python SDK repeats a tool's text as { result: text }.
  const exampleText = textOf(fieldsOf(recordsOf(exampleContent)[0]).text);
  if (exampleText) kept.set(exampleText, content[0]?.text ?? '');
  return { ...rest, content, structuredContent: path ? withList(data, path, items, kept) : blank(data, kept) };
}
