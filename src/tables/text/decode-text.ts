import { isUtf8 } from 'node:buffer';
import { InputError } from '../../domain/errors.ts';

const SAVE_AS_CSV = 'Save the sheet as "CSV UTF-8" and give that file.';

/** Files that people hand over in place of text, by their first bytes. */
const BINARY_KINDS: [start: string, fault: string][] = [
  ['PK\x03\x04', `this is a workbook or a zip archive, not text. ${SAVE_AS_CSV}`],
  ['\xd0\xcf\x11\xe0', `this is an Excel workbook, not text. ${SAVE_AS_CSV}`],
  ['SQLite format 3\0', 'this is a database, not text. Check the order of the arguments.'],
  ['PAR1\x15', 'this is a Parquet file, not text. Export it as CSV or JSON Lines.'],
  ['%PDF-', 'this is a PDF, not text. Export the data as CSV or JSON.'],
  ['{\\rtf', 'this is rich text. Save it as plain text.'],
  ['\xff\xfe\0\0', 'this is UTF-32. Save it as UTF-8.'],
  ['\0\0\xfe\xff', 'this is UTF-32. Save it as UTF-8.'],
];

/** Bytes 0x80 to 0x9f. Some Node releases decode "windows-1252" as Latin-1, which lacks these. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** With no byte-order mark, UTF-16 shows as zero bytes that fall on one side of each pair. */
function utf16Order(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const pairs = Math.min(bytes.length >> 1, 512);
  let lean = 0;
  for (let at = 0; at < pairs * 2; at += 2) lean += Number(bytes[at + 1] === 0) - Number(bytes[at] === 0);
  if (Math.abs(lean) <= pairs / 8) return undefined;
  return lean > 0 ? 'utf-16le' : 'utf-16be';
}

function decodeUtf16(bytes: Buffer, order: string, place: string): string {
  try {
    return new TextDecoder(order, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new InputError(`${place}: this UTF-16 text is cut short or damaged. Save it again as UTF-8.`, { cause });
  }
}

/** Files joined from two sources hold both encodings, so each line is taken as UTF-8 where it can be. */
function decodeWindows1252(bytes: Buffer, place: string): string {
  let number = 0;
  return bytes.toString('latin1').replace(/[^\n]*\n?/g, (line) => {
    number++;
    if (!/[\x80-\xff]/.test(line)) return line;
    const raw = Buffer.from(line, 'latin1');
    if (isUtf8(raw)) return raw.toString();
    // Western text has no long runs of accents; Cyrillic, Greek and Asian code pages have little else.
    if (/[\x81\x8d\x8f\x90\x9d]|[\xc0-\xff]{5}/.test(line)) {
      throw new InputError(`${place}, line ${number}: this is not UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.`);
    }
    return line.replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80));
  });
}

/** UTF-8, UTF-16 or Windows-1252 as text, without its byte-order mark or a DOS end-of-file mark. */
export function decodeText(bytes: Buffer, place: string): string {
  const start = bytes.toString('latin1', 0, 16);
  const binary = BINARY_KINDS.find(([magic]) => start.startsWith(magic));
  if (binary) throw new InputError(`${place}: ${binary[1]}`);
  const order = utf16Order(bytes);
  if (!order && bytes.subarray(0, 1024).includes(0)) {
    throw new InputError(`${place}: it holds zero bytes, which text does not. Check the path, or remove them.`);
  }
  const text = order
    ? decodeUtf16(bytes, order, place)
    : isUtf8(bytes)
      ? bytes.toString()
      : decodeWindows1252(bytes, place);
  return text.slice(/^(?:\ufeff|ï»¿)*/.exec(text)?.[0].length, text.endsWith('\x1a') ? -1 : undefined);
}
