import { type Act, WEIGHTS } from './cues/act.ts';
import { ACTS } from './cues/index.ts';
import {
  compilePhrases,
  compileStep,
  follows,
  matchSteps,
  mayBegin,
  NO_MATCH,
  type Phrases,
  type Step,
  wordsOf,
} from './patterns.ts';
import { FLAG, TOKEN, Tokenizer, type Tokens } from './tokenizer.ts';
import { FILLERS, MENTIONING, ORDERING, REPORTING, WORD_CLASSES } from './word-classes.ts';

export interface Hit {
  act: Act;
  weight: number;
  hidden: boolean;
  /** The place of its first token. */
  token: number;
  /** What it is counted under: a cue that is rare in honest text by itself, and any other by its act. */
  kind: object;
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
const QUOTED = { share: 0.35, tokens: 16 };

export class CueFinder {
  readonly #tokenizer: Tokenizer;
  /** The cues that each token can start. */
  readonly #cues: (Cue[] | undefined)[];
  /** Those that each pair of tokens can start, worked out when the pair is first met. */
  readonly #pairs: ((Cue[] | undefined)[] | undefined)[];
  readonly #before: Record<'clause' | 'filler' | 'order' | 'report' | 'mention' | 'article', Phrases>;

  constructor() {
    const vocabulary = JSON.stringify([ACTS, WORD_CLASSES, FILLERS, ORDERING, REPORTING, MENTIONING]);
    const tokenizer = new Tokenizer(vocabulary.replaceAll('\\n', ' ').split(/[^a-z]+/));
    const phrases = (list: string): Phrases => compilePhrases(wordsOf(list), tokenizer);
    this.#tokenizer = tokenizer;
    this.#cues = new Array(tokenizer.size).fill(undefined);
    this.#pairs = new Array(tokenizer.size).fill(undefined);
    this.#before = {
      clause: phrases(CLAUSE_MARKS),
      filler: phrases(FILLERS),
      order: phrases(ORDERING),
      report: phrases(REPORTING),
      mention: phrases(MENTIONING),
      article: phrases('the a an'),
    };
    for (const act of ACTS) {
      for (const [strength, weight] of Object.entries(WEIGHTS)) {
        const lines = act[strength as keyof typeof WEIGHTS]?.trim().split('\n') ?? [];
        for (const line of lines) this.#add(act, weight, wordsOf(line));
      }
    }
  }

  #add(act: Act, weight: number, words: string[]): void {
    const anchor = words[0] === '^' || words[0] === '%' ? words.shift() : undefined;
    const cue = { act, weight, anchor, steps: words.map((word) => compileStep(word, this.#tokenizer)) };
    for (const step of cue.steps) {
      if (step.phrases.length === 0) throw new Error(`a cue must start with a word: ${words.join(' ')}`);
      for (const [id, phrases] of step.phrases.entries())
        if (phrases) this.#cues[id] = [...(this.#cues[id] ?? []), cue];
      if (step.need === 'one') break;
    }
  }

  #startedBy(first: number, second: number): Cue[] | undefined {
    const cues = this.#cues[first];
    if (!cues) return undefined;
    this.#pairs[first] ??= new Array(this.#tokenizer.size).fill(undefined);
    const bySecond = this.#pairs[first];
    bySecond[second] ??= cues.filter(({ steps }) => mayBegin(steps, [first, second]));
    return bySecond[second];
  }

  #isOrder({ ids, flags }: Tokens, at: number): boolean {
    const { clause, filler, order } = this.#before;
    for (let first = at; first >= at - MOST_FILLERS; first--) {
      if ((flags[first] ?? 0) & FLAG.startsLine || clause[ids[first - 1] ?? 0]) return true;
      if (follows(order, ids, first)) return true;
      if (!filler[ids[first - 1] ?? 0]) return false;
    }
    return false;
  }

  #isQuoted({ ids }: Tokens, at: number, end: number): boolean {
    const quote = this.#tokenizer.idOf('"');
    for (let before = at - 1; before > 0 && before >= at - QUOTED.tokens; before--) {
      if (ids[before] !== quote) continue;
      const lead = this.#before.clause[ids[before - 1] ?? 0] ? before - 1 : before;
      return (
        follows(this.#before.mention, ids, lead) ||
        (lead === at - 1 && ids[end] === quote && follows(this.#before.article, ids, lead))
      );
    }
    return false;
  }

  /** Every cue in an ASCII text, in order; of those of one act that start together, the strongest. */
  find(text: string): Hit[] {
    const tokens = this.#tokenizer.tokenize(text);
    const { ids, starts, flags } = tokens;
    const hits: Hit[] = [];
    for (let at = 0; at < ids.length; at++) {
      const cues = this.#startedBy(ids[at] ?? 0, at + 1 < ids.length ? (ids[at + 1] ?? 0) : TOKEN.stop);
      if (!cues?.length) continue;
      let isOrder: boolean | undefined;
      let found: Act | undefined;
      for (const cue of cues) {
        const { act, weight, anchor, steps } = cue;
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
          kind: weight >= WEIGHTS.odd ? cue : act,
          weight: this.#isQuoted(tokens, at, end) ? weight * QUOTED.share : weight,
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
