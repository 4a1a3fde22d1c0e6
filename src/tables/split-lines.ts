import type { Options } from 'csv-parse/sync';
import type { InputError } from '../domain/errors.ts';
import { headerScore } from './columns.ts';
import { checkRowCount, type Layout, rowFault } from './table.ts';

const SEPARATORS = [',', ';', '\t', '|'];
const MOST_TITLE_LINES = 100;
/** As many as a spreadsheet has. */
const MOST_COLUMNS = 16_384;

const tooWide = (name: string, number: number): InputError =>
  rowFault({ name, unit: 'line' }, { number }, `more than the limit of ${MOST_COLUMNS} columns. Remove some.`);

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

export interface Line {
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
        if (cells.length > MOST_COLUMNS) throw tooWide(name, next);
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

/** Counts rows and cells before any is parsed, so that too many are refused at once. */
function checkSize(text: string, separator: string, name: string): void {
  let [rows, cells] = [0, 1];
  let isQuoted = false;
  for (let at = 0; at < text.length - 1; at++) {
    const character = text[at];
    if (character === '"') isQuoted = !isQuoted;
    if (isQuoted) continue;
    if (character === separator && ++cells > MOST_COLUMNS) throw tooWide(name, rows + 1);
    if (character !== '\n') continue;
    checkRowCount(++rows, name);
    cells = 1;
  }
}

/** The cells of each line that has any, from the header on. */
export async function splitLines(
  text: string,
  name: string,
  layout: Layout,
): Promise<{ header: Header; lines: Line[] }> {
  const top = text.split('\n', MOST_TITLE_LINES);
  const header = findHeader(top, layout);
  checkSize(text, header.separator, name);
  const start = top.slice(0, header.line).reduce((length, line) => length + line.length + 1, 0);
  return { header, lines: await splitCells(text.slice(start), header, name) };
}
