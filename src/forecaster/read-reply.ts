import * as z from 'zod';

/** What a model said, and how it stopped. */
export interface ModelReply {
  text: string;
  ending: 'complete' | 'truncated' | 'refused';
}

/** The shape of a reply, and the key that tells its JSON object from others in the same text. */
export interface ReplyFormat<Value> {
  key: string;
  schema: z.ZodType<Value>;
}

/** `fault` is worded for the model, which is asked again. */
export type Reading<Value> = { value: Value } | { fault: string };

export const PROBABILITY = z.number().min(0).max(1);

/** A list that a model may leave out. */
export const TEXTS = z
  .array(z.string())
  .nullish()
  .transform((texts) => texts ?? []);

/** Each false start rescans the rest of the text, so their number is bounded. */
const MOST_FALSE_STARTS = 50;

/** The object that opens at `start`, and where it ends. */
function objectAt(text: string, start: number): { object: object; end: number } | undefined {
  let depth = 0;
  let quoted = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') quoted = !quoted;
    else if (quoted) at += character === '\\' ? 1 : 0;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) {
      try {
        return { object: JSON.parse(text.slice(start, at + 1)), end: at + 1 };
      } catch {
        return undefined;
      }
    }
  }
  return undefined;
}

/**
 * The last object that has `key`: models draft and quote before they answer. A broken object after it may be the real
 * answer, so then there is none.
 */
function lastObjectWith(key: string, text: string): object | undefined {
  const opening = /\{\s*"/g;
  let last: object | undefined;
  let falseStarts = 0;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const found = objectAt(text, match.index);
    if (found) {
      opening.lastIndex = found.end;
      if (key in found.object) last = found.object;
    } else if (++falseStarts > MOST_FALSE_STARTS) return undefined;
    else if (text.includes(`"${key}"`, match.index)) last = undefined;
  }
  return last;
}

/** Reads one JSON object from a reply, bare, fenced or among prose. A refusal throws: asking again would not help. */
export function readReply<Value>({ text, ending }: ModelReply, { key, schema }: ReplyFormat<Value>): Reading<Value> {
  if (ending === 'refused') throw new Error(`The model refused to answer${text ? `: ${text.slice(0, 300)}` : '.'}`);
  if (ending === 'truncated') return { fault: 'the reply was cut off at the token limit' };
  // Local reasoning models put their drafts in the reply, inside <think>.
  const answer = /^\s*<think>/.test(text) ? (text.split('</think>')[1] ?? '') : text;
  if (answer.trim() === '') return { fault: 'the reply was empty' };
  const object = lastObjectWith(key, answer);
  if (!object) return { fault: `the reply held no complete JSON object with the key "${key}"` };
  const result = schema.safeParse(object);
  if (result.success) return { value: result.data };
  // Zod's own messages stay out: they would enter a request, and a new zod could make every recording stale.
  const fields = new Set(result.error.issues.map(({ path }) => `"${String(path[0])}"`));
  return { fault: `the reply's ${[...fields].join(' and ')} did not fit the format` };
}
