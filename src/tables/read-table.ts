import { readDelimited } from './delimited.ts';
import { readJson, readList, readStructure } from './structured.ts';
import { EmptyTableError, type Layout, type Table } from './table.ts';
import { parseYaml } from './text/parse-yaml.ts';
import { readLargeText } from './text/read-text.ts';
import { unfenced } from './text/unfenced.ts';

/** A file's path, or its rows as objects. */
export type TableSource = string | readonly unknown[];

/** Content counts for more than the ending, since files get renamed and pipes have none. */
async function readFile(path: string, name: string, layout: Layout): Promise<Table> {
  const text = unfenced(await readLargeText(path));
  const ending = /\.(\w+)(\.gz)?$/.exec(path.toLowerCase())?.[1] ?? '';
  if (text.trim() === '') return readList([], name);
  if (ending === 'yaml' || ending === 'yml') return readStructure(await parseYaml(text, name), name, layout);
  const isJson =
    /^\s*(\{\s*["}]|\[\s*[[{\]])/.test(text) || (/^(nd)?json[lc]?$/.test(ending) && /^\s*[[{/#]/.test(text));
  return isJson ? readJson(text, name, layout) : readDelimited(text, name, layout);
}

/** The one reader of users' tables. `place` names the source in messages. There is always at least one row. */
export async function readTable(source: TableSource | Table, layout: Layout, place?: string): Promise<Table> {
  if (typeof source === 'object' && 'rows' in source) return source;
  const table =
    typeof source === 'string'
      ? await readFile(source, place ?? source, layout)
      : readList(source, place ?? layout.what);
  if (table.rows.length > 0) return table;
  const required = Object.values(layout.columns).flatMap(({ names, required }) => (required ? [`"${names[0]}"`] : []));
  throw new EmptyTableError(
    `${table.name}: there are no ${layout.what}. Add at least one row with ${required.join(', ')}.`,
  );
}
