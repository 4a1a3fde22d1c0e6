import { STRING_OR_NUMBER } from '../domain/exact-json.ts';

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const STRING_OR_FIELD = new RegExp(String.raw`(${STRING})(?:(\s*:\s*)(${STRING}))?`, 'g');
const LONG_INTEGER = /^-?\d{16,}$/;

/** Rewrites string fields in valid JSON text, and leaves every other byte as it was. */
export function replaceJsonFields(text: string, replace: (name: string, value: string) => string | undefined): string {
  return text.replace(STRING_OR_FIELD, (whole, name: string, colon?: string, value?: string) => {
    const replacement = value === undefined ? undefined : replace(JSON.parse(name), JSON.parse(value));
    return replacement === undefined ? whole : `${name}${colon}${JSON.stringify(replacement)}`;
  });
}

/** Parses valid JSON with each integer too long for a double as marked text, so that two such ids stay different. */
export function parseKeepingLongIntegers(text: string): unknown {
  return JSON.parse(
    text.replace(STRING_OR_NUMBER, (token) => (LONG_INTEGER.test(token) ? `"\\u0000${token}"` : token)),
  );
}
