import { TOKEN, type Tokenizer } from './tokenizer.ts';
import { WORD_CLASSES } from './word-classes.ts';

/** Phrases by their first token. */
export type Phrases = (number[][] | undefined)[];

/** `gap` skips up to `most` tokens. One shape for every kind keeps the matcher fast. */
export interface Step {
  need: 'one' | 'optional' | 'none' | 'any' | 'gap';
  phrases: Phrases;
  most: number;
}

export const wordsOf = (list: string): string[] => list.trim().split(/\s+/);

/** Every phrase that a choice such as `this+$page` stands for. */
function expand(choice: string): string[][] {
  return choice.split('+').reduce<string[][]>(
    (heads, part) => {
      const members = part.startsWith('$') ? wordsOf(WORD_CLASSES[part.slice(1)] ?? part) : [part];
      return heads.flatMap((head) => members.map((member) => [...head, ...member.split('+')]));
    },
    [[]],
  );
}

export function compilePhrases(choices: string[], tokenizer: Tokenizer): Phrases {
  const phrases: Phrases = new Array(tokenizer.size).fill(undefined);
  for (const choice of choices) {
    for (const member of expand(choice)) {
      const phrase = member.map((word) => tokenizer.idOf(word));
      const [first = TOKEN.unknown] = phrase;
      phrases[first] = [...(phrases[first] ?? []), phrase];
    }
  }
  return phrases;
}

export function compileStep(text: string, tokenizer: Tokenizer): Step {
  if (text === '*') return { need: 'any', phrases: [], most: 0 };
  if (text.startsWith('~')) return { need: 'gap', phrases: [], most: Number(text.slice(1)) };
  const need = text.endsWith('?') ? 'optional' : text.startsWith('!') ? 'none' : 'one';
  return { need, phrases: compilePhrases(text.replace(/^!|\?$/, '').split('|'), tokenizer), most: 0 };
}

export const NO_MATCH = -1;

function isAt(phrase: number[], ids: Uint16Array, at: number): boolean {
  for (let index = 1; index < phrase.length; index++) if (ids[at + index] !== phrase[index]) return false;
  return true;
}

/** Where a match of `steps` that starts at `at` ends. Gaps are bounded, so the work does not depend on the text's length. */
export function matchSteps(steps: Step[], index: number, ids: Uint16Array, at: number): number {
  const step = steps[index];
  if (!step) return at;
  if (step.need === 'any') return at < ids.length ? matchSteps(steps, index + 1, ids, at + 1) : NO_MATCH;
  if (step.need === 'gap') {
    for (let next = at; next <= at + step.most && next <= ids.length; next++) {
      const end = matchSteps(steps, index + 1, ids, next);
      if (end !== NO_MATCH || ids[next] === TOKEN.stop) return end;
    }
    return NO_MATCH;
  }
  // The end of the text ends a sentence.
  const candidates = step.phrases[at < ids.length ? (ids[at] ?? TOKEN.unknown) : TOKEN.stop];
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

/** Whether a match of `steps` might begin with these tokens. */
export function mayBegin([step, ...rest]: Step[], ids: number[]): boolean {
  const [first] = ids;
  if (!step || first === undefined || step.need === 'gap') return true;
  if (step.need === 'any') return mayBegin(rest, ids.slice(1));
  const fits = (phrase: number[]): boolean =>
    phrase.every((id, at) => id === (ids[at] ?? id)) && mayBegin(rest, ids.slice(phrase.length));
  return (step.need !== 'one' && mayBegin(rest, ids)) || (step.need !== 'none' && !!step.phrases[first]?.some(fits));
}

/** Whether one of the phrases, of at most three tokens, ends just before `at`. */
export function follows(phrases: Phrases, ids: Uint16Array, at: number): boolean {
  for (let length = 1; length <= 3 && length <= at; length++) {
    const candidates = phrases[ids[at - length] ?? TOKEN.unknown];
    if (candidates?.some((phrase) => phrase.length === length && isAt(phrase, ids, at - length))) return true;
  }
  return false;
}
