import { plainName } from './columns.ts';
import { type Line, splitLines } from './split-lines.ts';
import { type Layout, type Row, rowFault, shown, type Table } from './table.ts';

/** Undoes `="007"`, which is how exports stop a spreadsheet from reading text as a number. */
function unwrapped(cell: string): string {
  return cell.startsWith('="') ? cell.replace(/^="([^"]*)"$/, '$1') : cell;
}

/** "Total" may be a real id or text, so the row must also leave a cell empty or add up a column. */
function isTotals({ cells }: Line, data: Line[]): boolean {
  if (!/^(grand )?(totals?|sum|average|mean):?$/i.test(cells[0]?.trim() ?? '')) return false;
  if (data.slice(0, -1).some((line) => line.cells[0] === cells[0])) return false;
  if (/^(Average|Mean)/.test(cells[0] ?? '')) return true;
  const sumAbove = (column: number): number =>
    data.slice(0, -1).reduce((sum, line) => sum + Number(line.cells[column]), 0);
  return cells.some((cell, column) => cell === '' || (Number(cell) > 0 && Number(cell) === sumAbove(column)));
}

/** Rows that are valid CSV, but more likely a slip: one that is short of cells, and two that quotes have joined. */
function slipsIn(data: Line[], width: number, separator: string): string[] {
  const separatorsIn = (text = ''): number => text.split(separator).length - 1;
  const joinsRows = (cell: string, column: number): boolean => {
    const parts = cell.includes('\n') ? cell.split('\n') : [];
    return parts.length > 1 && separatorsIn(parts[0]) === width - 1 - column && separatorsIn(parts.at(-1)) === column;
  };
  const short = data.find(({ cells }) => cells.length < width);
  const joined = data.find(({ cells }) => cells.some(joinsRows));
  return [
    ...(short
      ? [
          `line ${short.number}: it is short of cells, so its last columns are read as empty. Check that none has slipped.`,
        ]
      : []),
    ...(joined
      ? [`line ${joined.number}: a quoted cell runs on into what looks like another row. Check its quotes.`]
      : []),
  ];
}

/** CSV, TSV and their kin. */
export async function readDelimited(text: string, name: string, layout: Layout): Promise<Table> {
  const {
    header,
    lines: [first, ...lines],
  } = await splitLines(text, name, layout);
  const names = (first?.cells ?? []).map((cell) => cell.trim().replace(/^(Unnamed: \d+$|#\s*(?=id$))/, ''));
  const table: Table = { name, unit: 'line', columns: names.filter(Boolean), rows: [], warnings: [] };
  if (new Set(table.columns).size < table.columns.length) {
    const twice = table.columns.find((column, index) => table.columns.indexOf(column) < index);
    throw rowFault(table, { number: header.line + 1 }, `two columns are named ${shown(twice)}. Rename or remove one.`);
  }
  const plain = names.map(plainName);
  const isRule = (cell: string): boolean => header.separator === '|' && /^:?-*:?$/.test(cell);
  const isData = ({ cells }: Line): boolean =>
    !plain.every((column, index) => column === plainName(cells[index] ?? '')) &&
    !cells.every(isRule) &&
    !(/^#(\s|$)/.test(cells[0] ?? '') && cells.length < names.length);
  const data = lines.filter(isData);
  const last = data.at(-1);
  if (last && isTotals(last, data)) {
    throw rowFault(table, last, `this looks like a row of totals, not one of the ${layout.what}. Remove it.`);
  }
  const allEndInSeparators = data.every(({ cells }) => cells.length > names.length);
  const unnamed = new Set<number>();
  table.rows = data.map(({ number, cells }): Row => {
    if (cells.length > names.length && (!allEndInSeparators || cells.slice(names.length).some(Boolean))) {
      const fix = `Put quotes round a cell that holds ${shown(header.separator)}.`;
      throw rowFault(table, { number }, `${cells.length} cells under a header of ${names.length}. ${fix}`);
    }
    const named: [string, string][] = [];
    for (const [index, column] of names.entries()) {
      if (column) named.push([column, unwrapped(cells[index] ?? '')]);
      else if (index > 0 && cells[index]) unnamed.add(index + 1);
    }
    return { number, cells: Object.fromEntries(named) };
  });
  for (const index of unnamed) table.warnings.push(`${name}: column ${index} has no name, so it is left out.`);
  const width = names.findLastIndex(Boolean) + 1;
  table.warnings.push(...slipsIn(data, width, header.separator).map((slip) => `${name}, ${slip}`));
  return table;
}
