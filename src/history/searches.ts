import type { Exchange } from '../domain/exchange.ts';
import type { Run } from '../domain/run.ts';
import type { Trial } from '../domain/trial.ts';
import { type QuestionWords, readWords, wordsOf } from '../evidence/query-words.ts';
import { plainTermsOf } from '../evidence/ranking/terms.ts';
import { groupBy } from '../scoring/group-by.ts';
import type { Recording } from '../store/recording.ts';

export interface Searcher {
  trial: Trial;
  /** Distinct, as words. */
  own: string[][];
  pooled: string[][];
  /** Its queries with their filler left in. */
  verbatim: { words: string[]; isPooled: boolean }[];
}

/** How two runs searched on one question. */
export interface Searched {
  sides: [Searcher[], Searcher[]];
  /** What each run's pool was made from. */
  recorded: [string[][], string[][]];
  words: QuestionWords;
}

interface Side {
  searchers: Searcher[];
  recorded: string[][];
}

const MOST_SEARCHES_READ = 10;

export const keyOf = (words: string[]): string => words.toSorted().join(' ');
export const distinct = (queries: string[][]): string[][] => [
  ...new Map(queries.map((words) => [keyOf(words), words])).values(),
];

function searcherOf(recording: Recording, trial: Trial): Searcher {
  const searches = recording.trials
    .requests(trial.id)
    .filter(({ kind, served }) => kind === 'search' && ['live', 'exact', 'pool'].includes(served));
  const queries = (...ways: string[]): string[][] =>
    distinct(searches.filter(({ served }) => ways.includes(served)).map(({ query }) => wordsOf(query ?? '')));
  const verbatim = searches.map(({ query, served }) => ({
    words: plainTermsOf(query ?? ''),
    isPooled: served === 'pool',
  }));
  return { trial, own: queries('live', 'exact'), pooled: queries('pool'), verbatim };
}

function wordsUsed(sides: Iterable<Side>): Set<string> {
  const used = new Set<string>();
  for (const { searchers, recorded } of sides) {
    const queries = recorded.concat(...searchers.map(({ verbatim }) => verbatim.map(({ words }) => words)));
    for (const query of queries) for (const word of query) used.add(word);
  }
  return used;
}

/** The searches of some runs. A question's documents are read once, however many pairs of the runs are compared. */
export class Searches {
  readonly #recording: Recording;
  readonly #runs: readonly Run[];
  readonly #questions = new Map<string, { sides: Map<Run, Side>; words: QuestionWords }>();
  #trials: Map<Run, Map<string, Trial[]>> | undefined;

  constructor(recording: Recording, runs: readonly Run[]) {
    this.#recording = recording;
    this.#runs = runs;
  }

  /** The same whichever other runs there are. */
  of(question: string, from: Run, to: Run): Searched {
    const { sides, words } = this.#questions.get(question) ?? this.#read(question);
    const [first, second] = [sides.get(from), sides.get(to)] as [Side, Side];
    const used = wordsUsed([first, second]);
    return {
      sides: [first.searchers, second.searchers],
      recorded: [first.recorded, second.recorded],
      words: {
        held: new Map([...words.held].filter(([word]) => used.has(word))),
        inTitles: new Map([...words.inTitles].filter(([word]) => used.has(word))),
      },
    };
  }

  #read(question: string): { sides: Map<Run, Side>; words: QuestionWords } {
    const recording = this.#recording;
    const searches = recording.exchanges
      .ofQuestion(question)
      .filter(({ kind, failure }) => kind === 'search' && !failure)
      .sort((a, b) => (a.key < b.key ? -1 : 1));
    const digest = recording.questionDigest(question);
    const poolOf = ({ citations, finishedAt }: Run): Exchange[] =>
      citations.get(question)?.evidenceDigest === digest
        ? searches
        : searches.filter(({ capturedAt }) => capturedAt <= (finishedAt ?? ''));
    this.#trials ??= new Map(this.#runs.map((run) => [run, groupBy(run.trials, ({ question }) => question)]));
    const sides = new Map<Run, Side>();
    for (const [run, trials] of this.#trials) {
      sides.set(run, {
        searchers: (trials.get(question) ?? []).map((trial) => searcherOf(recording, trial)),
        recorded: distinct(poolOf(run).map(({ query }) => wordsOf(query ?? ''))),
      });
    }
    const documents = searches.slice(0, MOST_SEARCHES_READ).flatMap((search) => recording.documents.of(search));
    const read = { sides, words: readWords(documents, wordsUsed(sides.values())) };
    this.#questions.set(question, read);
    return read;
  }
}
