import stringWidth from 'fast-string-width';
import { wrapAnsi } from 'fast-wrap-ansi';
import { sum } from '../../scoring/moments.ts';
import type { Table } from '../blocks.ts';
import { oneLine, plainText } from '../plain-text.ts';

const GAP = '  ';
/** A column of words is never squeezed below this; the table is stacked instead. */
const NARROWEST = 12;

export function pad(text: string, width: number, align?: 'right'): string {
  const space = ' '.repeat(Math.max(0, width - stringWidth(text)));
  return align ? space + text : text + space;
}

export function widest(texts: string[]): number {
  return texts.reduce((most, text) => Math.max(most, stringWidth(text)), 0);
}

export function wrap(text: string, width: number): string[] {
  return wrapAnsi(plainText(text).replaceAll('\t', ' '), Math.max(1, width), { hard: true }).split('\n');
}

/** An address on a line of its own stays whole, so that it can be clicked or copied. */
function wrapLine(line: string, width: number): string[] {
  return /^https?:\/\/\S+$/.test(line) ? [line] : wrap(line, width);
}

/** `text` wrapped beside `lead`, with later lines indented to match. */
export function hang(lead: string, text: string, width: number): string[] {
  const indent = stringWidth(lead);
  return plainText(text)
    .split('\n')
    .flatMap((line) => wrapLine(line, width - indent))
    .map((line, index) => ((index === 0 ? lead : ' '.repeat(indent)) + line).trimEnd());
}

/** Takes columns from the widest column of words until the table fits. Figures are never wrapped. */
function fit({ columns }: Table, natural: number[], room: number): number[] | undefined {
  const widths = natural.map((width) => Math.min(width, room));
  for (let excess = sum(widths) - room; excess > 0; excess--) {
    const most = Math.max(...widths.filter((_, index) => !columns[index]?.align));
    if (most <= NARROWEST) return undefined;
    widths[widths.findIndex((width, index) => width === most && !columns[index]?.align)] = most - 1;
  }
  return widths;
}

function stacked({ columns }: Table, rows: string[][], width: number): string[] {
  return rows.flatMap(([name = '', ...cells]) => {
    const pairs = cells.flatMap((cell, index) => (cell ? [`${oneLine(columns[index + 1]?.title ?? '')} ${cell}`] : []));
    return [...wrap(name, width), ...hang(GAP, pairs.join('; '), width)];
  });
}

/** The table within `width` columns, with nothing cut. */
export function layOutTable(table: Table, width: number): { header: string[]; body: string[] } {
  const titles = table.columns.map(({ title }) => oneLine(title));
  const rows = table.rows.map((row) => row.map(oneLine));
  const natural = titles.map((title, index) => widest([title, ...rows.map((row) => row[index] ?? '')]));
  const widths = fit(table, natural, width - GAP.length * (titles.length - 1));
  if (!widths) return { header: [], body: stacked(table, rows, width) };

  const lines = (row: string[]): string[] => {
    const cells = widths.map((room, index) => wrap(row[index] ?? '', room));
    return Array.from({ length: Math.max(...cells.map((cell) => cell.length)) }, (_, line) =>
      widths
        .map((room, index) => pad(cells[index]?.[line] ?? '', room, table.columns[index]?.align))
        .join(GAP)
        .trimEnd(),
    );
  };
  return { header: lines(titles), body: rows.flatMap(lines) };
}
