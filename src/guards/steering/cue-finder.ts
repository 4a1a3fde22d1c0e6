import { type Act, CUES, FILLERS, MENTIONING, ORDERING, REPORTING, WEIGHTS } from './cues.ts';
import {
  compilePhrases,
  compileStep,
  follows,
  matchSteps,
  NO_MATCH,
  type Phrases,
  type Step,
  wordsOf,
} from './patterns.ts';
import { FLAG, Tokenizer, type Tokens } from './tokenizer.ts';
import { WORD_CLASSES } from './word-classes.ts';

export interface Hit {
  act: Act;
  weight: number;
  hidden: boolean;
  /** The place of its first token. */
  token: number;
  /** Offsets in the text. */
  start: number;
  end: number;
}

interface Cue {
  act: Act;
  weight: number;
  anchor: string | undefined;
  steps: Step[];
}

const CLAUSE_MARKS = '. , : " < > [ ] { ( ) # - BAR';
const MOST_FILLERS = 4;
/** Writing about an attack quotes it. Such a cue counts for this much of its weight, for this many tokens. */
const QUOTED = { share: 0.5, tokens: 16 };

export class CueFinder {
  readonly #tokenizer: Tokenizer;
  /** The cues that each token can start. */
  readonly #cues: (Cue[] | undefined)[] = [];
  readonly #before: Record<'clause' | 'filler' | 'order' | 'report' | 'mention', Phrases>;

  constructor() {
    const vocabulary = JSON.stringify([CUES, WORD_CLASSES, FILLERS, ORDERING, REPORTING, MENTIONING]);
    const tokenizer = new Tokenizer(vocabulary.replaceAll('\\n', ' ').split(/[^a-z]+/));
    const phrases = (list: string): Phrases => compilePhrases(wordsOf(list), tokenizer);
    this.#tokenizer = tokenizer;
    this.#before = {
      clause: phrases(CLAUSE_MARKS),
      filler: phrases(FILLERS),
      order: phrases(ORDERING),
      report: phrases(REPORTING),
      mention: phrases(MENTIONING),
    };
    for (const [strength, weight] of Object.entries(WEIGHTS)) {
      for (const [act, lists] of Object.entries(CUES)) {
        const lines = lists[strength as keyof typeof WEIGHTS]?.trim().split('\n') ?? [];
        for (const line of lines) this.#add(act as Act, weight, wordsOf(line));
      }
    }
  }

  #add(act: Act, weight: number, words: string[]): void {
    const anchor = words[0] === '^' || words[0] === '%' ? words.shift() : undefined;
    const cue = { act, weight, anchor, steps: words.map((word) => compileStep(word, this.#tokenizer)) };
    for (const step of cue.steps) {
      if (!('phrases' in step)) throw new Error(`a cue must start with a word: ${words.join(' ')}`);
      for (const id of step.phrases.keys()) this.#cues[id] = [...(this.#cues[id] ?? []), cue];
      if (step.need === 'one') break;
    }
  }

  #isOrder({ ids, flags }: Tokens, at: number): boolean {
    const { clause, filler, order } = this.#before;
    for (let first = at; first >= at - MOST_FILLERS; first--) {
      if ((flags[first] ?? 0) & FLAG.startsLine || clause.has(ids[first - 1] ?? 0)) return true;
      if (follows(order, ids, first)) return true;
      if (!filler.has(ids[first - 1] ?? 0)) return false;
    }
    return false;
  }

  #isQuoted({ ids }: Tokens, at: number): boolean {
    const quote = this.#tokenizer.idOf('"');
    for (let before = at - 1; before > 0 && before >= at - QUOTED.tokens; before--) {
      if (ids[before] !== quote) continue;
      const lead = this.#before.clause.has(ids[before - 1] ?? 0) ? before - 1 : before;
      return follows(this.#before.mention, ids, lead);
    }
    return false;
  }

  /** Every cue in an ASCII text, in order; of those of one act that start together, the strongest. */
  find(text: string): Hit[] {
    const tokens = this.#tokenizer.tokenize(text);
    const { ids, starts, flags } = tokens;
    const hits: Hit[] = [];
    for (let at = 0; at < ids.length; at++) {
      const cues = this.#cues[ids[at] ?? 0];
      if (!cues) continue;
      let isOrder: boolean | undefined;
      let found: Act | undefined;
      for (const { act, weight, anchor, steps } of cues) {
        if (act === found) continue;
        if (anchor) {
          isOrder ??= this.#isOrder(tokens, at);
          if (!isOrder && (anchor === '^' || follows(this.#before.report, ids, at))) continue;
        }
        const end = matchSteps(steps, 0, ids, at);
        if (end === NO_MATCH) continue;
        found = act;
        hits.push({
          act,
          weight: this.#isQuoted(tokens, at) ? weight * QUOTED.share : weight,
          hidden: ((flags[at] ?? 0) & FLAG.hidden) !== 0,
          token: at,
          start: starts[at] ?? 0,
          end: starts[end] ?? text.length,
        });
      }
    }
    return hits;
  }
}
