import type { Options } from 'csv-parse/sync';
import type { InputError } from '../../domain/errors.ts';
import { headerScore, plainName } from './columns.ts';
import { checkRowCount, type Layout, type Row, rowFault, shown, type Table } from './table.ts';

const SEPARATORS = [',', ';', '\t', '|'];
const MOST_TITLE_LINES = 100;
/** As many as a spreadsheet has. */
const MOST_COLUMNS = 16_384;

interface Header {
  separator: string;
  /** Counts from 0. */
  line: number;
  score: number;
}

/** The line and separator that show the most known column names. Lines above it are titles and notes. */
function findHeader(lines: string[], layout: Layout): Header {
  const declared = /^"?sep=(.)"?\s*$/i.exec(lines[0] ?? '')?.[1];
  let best: Header = { separator: declared ?? ',', line: declared ? 1 : 0, score: -1 };
  for (const [line, text] of lines.entries()) {
    if (!/[\p{L}\p{N}]/u.test(text)) continue;
    for (const separator of declared ? [declared] : SEPARATORS) {
      const score = headerScore(text.split(separator, MOST_COLUMNS), layout);
      if (score > best.score) best = { separator, line, score };
    }
  }
  const isUnknown = best.score <= 0 && !declared;
  return {
    ...best,
    separator: (isUnknown && SEPARATORS.find((one) => lines[best.line]?.includes(one))) || best.separator,
  };
}

interface Line {
  number: number;
  cells: string[];
}

async function splitCells(body: string, { separator, line }: Header, name: string): Promise<Line[]> {
  const { parse, CsvError } = await import('csv-parse/sync');
  const fault = (number: number, text: string): InputError => rowFault({ name, unit: 'line' }, { number }, text);
  const unclosed = (number: number): InputError =>
    fault(number, 'a quote is not closed. Put quotes round the whole cell, and double each quote inside it.');
  let next = line + 1;
  const attempt = (strayQuotes: boolean): Line[] => {
    const lines: Line[] = [];
    next = line + 1;
    const options: Options = {
      delimiter: separator,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: strayQuotes,
      ltrim: true,
      rtrim: !strayQuotes,
      ignore_last_delimiters: MOST_COLUMNS + 1,
      on_record: (cells: string[], info) => {
        if (cells.length > MOST_COLUMNS)
          throw fault(next, `more than the limit of ${MOST_COLUMNS} columns. Remove some.`);
        // Among stray quotes, a cell that spans lines has more likely swallowed the rows after it.
        if (strayQuotes && line + info.lines > next) throw unclosed(next);
        if (cells.some((cell) => cell.trim() !== '')) checkRowCount(lines.push({ number: next, cells }) - 1, name);
        next = line + info.lines + 1;
        return null;
      },
    };
    parse(body, options);
    return lines;
  };
  for (const strayQuotes of [false, true]) {
    try {
      return attempt(strayQuotes);
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
    }
  }
  throw unclosed(next);
}

/** Undoes `="007"`, which is how exports stop a spreadsheet from reading text as a number. */
function unwrapped(cell: string): string {
  return cell.startsWith('="') ? cell.replace(/^="([^"]*)"$/, '$1') : cell;
}

/** Counts rows before any is parsed, so that too many are refused at once. A line end between quotes starts none. */
function checkLineCount(text: string, name: string): void {
  let rows = 0;
  let isQuoted = false;
  for (let at = 0; at < text.length - 1; at++) {
    if (text[at] === '"') isQuoted = !isQuoted;
    else if (text[at] === '\n' && !isQuoted) checkRowCount(++rows, name);
  }
}

/** CSV, TSV and their kin. */
export async function readDelimited(text: string, name: string, layout: Layout): Promise<Table> {
  checkLineCount(text, name);
  const top = text.split('\n', MOST_TITLE_LINES);
  const header = findHeader(top, layout);
  const start = top.slice(0, header.line).reduce((length, line) => length + line.length + 1, 0);
  const [first, ...lines] = await splitCells(text.slice(start), header, name);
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
  if (last && /^(grand )?(totals?|sum|average|mean):?$/i.test(last.cells[0]?.trim() ?? '') && last.cells.includes('')) {
    throw rowFault(table, last, `this looks like a row of totals, not one of the ${layout.what}. Remove it.`);
  }
  const allEndInSeparators = data.every(({ cells }) => cells.length > names.length);
  const unnamed = new Set<number>();
  table.rows = data.map(({ number, cells }): Row => {
    if (cells.length > names.length && (!allEndInSeparators || cells.slice(names.length).some(Boolean))) {
      const mend = `Put quotes round a cell that holds ${shown(header.separator)}.`;
      throw rowFault(table, { number }, `${cells.length} cells under a header of ${names.length}. ${mend}`);
    }
    const named: [string, string][] = [];
    for (const [index, column] of names.entries()) {
      if (column) named.push([column, unwrapped(cells[index] ?? '')]);
      else if (index > 0 && cells[index]) unnamed.add(index + 1);
    }
    return { number, cells: Object.fromEntries(named) };
  });
  for (const index of unnamed) table.warnings.push(`${name}: column ${index} has no name, so it is left out.`);
  return table;
}
