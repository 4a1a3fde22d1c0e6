import type { HttpResponse } from '../domain/http.ts';
import { isRecord } from '../domain/json.ts';

const LONGEST_QUOTE = 400;
const WORDING = ['error', 'errors', 'detail', 'message', 'info', 'msg', 'error_description', 'code'];

function wordsIn(value: unknown, depth = 0): string | undefined {
  if (typeof value === 'string') return value.trim() || undefined;
  if (depth > 4) return undefined;
  const places = isRecord(value) ? WORDING.map((key) => value[key]) : Array.isArray(value) ? value.slice(0, 1) : [];
  return places.map((place) => wordsIn(place, depth + 1)).find((words) => words !== undefined);
}

/** Text from a provider, on one line and short enough for a message. */
export function quote(text: string): string {
  const line = text
    .slice(0, 20 * LONGEST_QUOTE)
    .replace(/\s+/g, ' ')
    .trim();
  // Cutting between words never leaves the first half of a key, which redaction would not recognise.
  return line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE).replace(/ \S*$/, '')} ...` : line;
}

/** The complaint in a JSON body that reports a failure, as some providers do under status 200. */
export function complaintIn(body: unknown): string | undefined {
  if (!isRecord(body)) return undefined;
  const failed =
    Boolean(body.error) ||
    (Array.isArray(body.errors) && body.errors.length > 0) ||
    (isRecord(body.detail) && Boolean(body.detail.error)) ||
    body.success === false ||
    body.status === 'error' ||
    body.type === 'error' ||
    (typeof body.statusCode === 'number' && body.statusCode >= 400);
  return failed ? quote(wordsIn(body) ?? JSON.stringify(body)) : undefined;
}

/** Words in place of results, as a gateway or a spent plan sends them. No built-in API words a success that way. */
export function excuseIn({ detail, message, msg }: Record<string, unknown>): string | undefined {
  const words = wordsIn({ detail, message, msg });
  return words && !/^(ok|success)\b|\bno (\w+ )?(results|matches)\b/i.test(words) ? quote(words) : undefined;
}

/** The status and the provider's own words, where the status is not a success. */
export function failureOf({ status, body }: HttpResponse, json: unknown): string | undefined {
  if (status >= 200 && status < 300) return undefined;
  const words = quote(wordsIn(json) ?? body.toString('utf8', 0, 20 * LONGEST_QUOTE));
  return words ? `HTTP ${status}: ${words}` : `HTTP ${status}`;
}
