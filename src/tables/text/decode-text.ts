import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import type * as Iconv from 'iconv-lite';
import { InputError } from '../../domain/errors.ts';

/** How workbooks, databases, Parquet, PDF and rich text begin. */
const OTHER_FORMATS = ['PK\x03\x04', '\xd0\xcf\x11\xe0', 'SQLite format 3\0', 'PAR1\x15', '%PDF-', '{\\rtf'];
/** A byte-order mark, or the zero that every Latin letter has in UTF-16. */
const UTF_16 = /^\xff\xfe|^\xfe\xff|\0[^\0]\0[^\0]\0/;
/** A byte that Windows-1252 lacks, or the run of accents that a word in another alphabet turns into. */
const NOT_WESTERN = /\ufffd|[À-ÿ]{5}/;

const iconv = (): typeof Iconv => createRequire(import.meta.url)('iconv-lite');

/**
 * The encoding is chosen by rule, because statistical detectors silently misread short tables and long ones with few
 * accents. A file that is not UTF-8 is read a line at a time, since joined files can hold both encodings.
 */
function decode(bytes: Buffer, place: string): string {
  if (UTF_16.test(bytes.toString('latin1', 0, 1024))) {
    const text = iconv().decode(bytes, 'utf-16');
    if (bytes.length % 2 === 0 && !/\p{Surrogate}/u.test(text)) return text;
    throw new InputError(`${place}: this UTF-16 text is cut short or damaged. Save it again as UTF-8.`);
  }
  if (isUtf8(bytes)) return bytes.toString();
  const { decode: decodeAs } = iconv();
  const decodeLine = (raw: string, index: number): string => {
    const line = Buffer.from(raw, 'latin1');
    if (isUtf8(line)) return line.toString();
    const text = decodeAs(line, 'windows-1252');
    if (!NOT_WESTERN.test(text)) return text;
    throw new InputError(`${place}, line ${index + 1}: this is not UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.`);
  };
  return bytes.toString('latin1').split('\n').map(decodeLine).join('\n');
}

/** UTF-8, UTF-16 or Windows-1252 as text, without its byte-order mark or a DOS end-of-file mark. */
export function decodeText(bytes: Buffer, place: string): string {
  const start = bytes.toString('latin1', 0, 16);
  const text = OTHER_FORMATS.some((signature) => start.startsWith(signature)) ? undefined : decode(bytes, place);
  if (text === undefined || text.slice(0, 1024).includes('\0')) {
    const fault = 'this is not plain text: it is a workbook, a database or the like, or it holds zero bytes';
    throw new InputError(`${place}: ${fault}. Save the sheet as "CSV UTF-8", or check the path.`);
  }
  return text.slice(/^(?:\ufeff|ï»¿)*/.exec(text)?.[0].length, text.endsWith('\x1a') ? -1 : undefined);
}
