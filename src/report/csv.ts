import { spellControls } from './plain-text.ts';

export type CsvCell = string | number | boolean | null | undefined;

export const asCell = (value: unknown): CsvCell =>
  typeof value === 'object' && value !== null ? JSON.stringify(value) : (value as CsvCell);

/** A spreadsheet runs text that begins like a formula, so such text gets a leading apostrophe. Numbers are left be. */
function cell(value: CsvCell): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = spellControls(value);
  const inert = /^(\s*[=+\-@＝＋－＠]|[\t\r])/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** RFC 4180 text with a header row. */
export function toCsv(header: string[], rows: CsvCell[][]): string {
  return [header, ...rows].map((row) => `${row.map(cell).join(',')}\r\n`).join('');
}
