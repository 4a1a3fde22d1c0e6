import { TOKEN, type Tokenizer } from './tokenizer.ts';
import { WORD_CLASSES } from './word-classes.ts';

/** Phrases by their first token. */
export type Phrases = Map<number, number[][]>;

export type Step = { gap: number } | { any: true } | { phrases: Phrases; need: 'one' | 'optional' | 'none' };

export const wordsOf = (list: string): string[] => list.trim().split(/\s+/);

export function compilePhrases(choices: string[], tokenizer: Tokenizer): Phrases {
  const phrases: Phrases = new Map();
  for (const choice of choices) {
    const members = choice.startsWith('$') ? wordsOf(WORD_CLASSES[choice.slice(1)] ?? choice) : [choice];
    for (const member of members) {
      const phrase = member.split('+').map((word) => tokenizer.idOf(word));
      const [first = TOKEN.unknown] = phrase;
      phrases.set(first, [...(phrases.get(first) ?? []), phrase]);
    }
  }
  return phrases;
}

export function compileStep(text: string, tokenizer: Tokenizer): Step {
  if (text === '*') return { any: true };
  if (text.startsWith('~')) return { gap: Number(text.slice(1)) };
  const need = text.endsWith('?') ? 'optional' : text.startsWith('!') ? 'none' : 'one';
  return { phrases: compilePhrases(text.replace(/^!|\?$/, '').split('|'), tokenizer), need };
}

export const NO_MATCH = -1;

function isAt(phrase: number[], ids: number[], at: number): boolean {
  for (let index = 1; index < phrase.length; index++) if (ids[at + index] !== phrase[index]) return false;
  return true;
}

/** Where a match of `steps` that starts at `at` ends. Gaps are bounded, so the work does not depend on the text's length. */
export function matchSteps(steps: Step[], index: number, ids: number[], at: number): number {
  const step = steps[index];
  if (!step) return at;
  if ('any' in step) return at < ids.length ? matchSteps(steps, index + 1, ids, at + 1) : NO_MATCH;
  if ('gap' in step) {
    for (let next = at; next <= at + step.gap && next <= ids.length; next++) {
      const end = matchSteps(steps, index + 1, ids, next);
      if (end !== NO_MATCH || ids[next] === TOKEN.stop) return end;
    }
    return NO_MATCH;
  }
  // The end of the text ends a sentence.
  const candidates = step.phrases.get(at < ids.length ? (ids[at] ?? TOKEN.unknown) : TOKEN.stop);
  if (candidates) {
    for (const phrase of candidates) {
      if (!isAt(phrase, ids, at)) continue;
      if (step.need === 'none') return NO_MATCH;
      const end = matchSteps(steps, index + 1, ids, at + phrase.length);
      if (end !== NO_MATCH) return end;
    }
  }
  return step.need === 'one' ? NO_MATCH : matchSteps(steps, index + 1, ids, at);
}

/** Whether one of the phrases, of at most three tokens, ends just before `at`. */
export function follows(phrases: Phrases, ids: number[], at: number): boolean {
  for (let length = 1; length <= 3 && length <= at; length++) {
    const candidates = phrases.get(ids[at - length] ?? TOKEN.unknown);
    if (candidates?.some((phrase) => phrase.length === length && isAt(phrase, ids, at - length))) return true;
  }
  return false;
}
