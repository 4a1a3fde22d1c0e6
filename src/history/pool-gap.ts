import type { Exchange } from '../domain/exchange.ts';
import type { Run } from '../domain/run.ts';
import type { Trial } from '../domain/trial.ts';
import { type Substitution, sharesUncovered } from '../evidence/coverage.ts';
import { type QuestionWords, readWords, wordsOf } from '../evidence/query-distance.ts';
import { groupBy } from '../scoring/group-by.ts';
import { mean, sum } from '../scoring/moments.ts';
import type { Recording } from '../store/recording.ts';
import { twinOf } from './trial-key.ts';

/** How far the pool's answers may be from those that two runs would get live. */
export interface PoolGap {
  /** For each run, the share of its searches that the recording holds, or holds a rewording of. */
  coverage: [number, number];
  /** By question, from 0 to 1: how far the runs searched differently, in ways that the recording does not cover. */
  doubts: Map<string, number>;
}

interface Searcher {
  trial: Trial;
  /** Distinct, as words. */
  own: string[][];
  pooled: string[][];
}

interface Searched {
  sides: [Searcher[], Searcher[]];
  /** What each run's pool was made from. */
  recorded: [string[][], string[][]];
  words: QuestionWords;
}

const MOST_SEARCHES_READ = 10;

const keyOf = (words: string[]): string => words.toSorted().join(' ');
const distinct = (queries: string[][]): string[][] => [
  ...new Map(queries.map((words) => [keyOf(words), words])).values(),
];
const allOf = ({ own, pooled }: Searcher): string[][] => distinct([...own, ...pooled]);

function searcherOf(recording: Recording, trial: Trial): Searcher {
  const searches = recording.trials.requests(trial.id).filter(({ kind }) => kind === 'search');
  const queries = (...ways: string[]): string[][] =>
    distinct(searches.filter(({ served }) => ways.includes(served)).map(({ query }) => wordsOf(query ?? '')));
  return { trial, own: queries('live', 'exact'), pooled: queries('pool') };
}

function readQuestion(recording: Recording, question: string, runs: [Run, Run], trials: Trial[][]): Searched {
  const searches = recording.exchanges
    .ofQuestion(question)
    .filter(({ kind, failure }) => kind === 'search' && !failure)
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  const digest = recording.questionDigest(question);
  const poolOf = ({ citations, finishedAt }: Run): Exchange[] =>
    citations.get(question)?.evidenceDigest === digest
      ? searches
      : searches.filter(({ capturedAt }) => capturedAt <= (finishedAt ?? ''));
  const recorded = runs.map((run) => poolOf(run).map(({ query }) => wordsOf(query ?? '')));
  const sides = trials.map((side) => side.map((trial) => searcherOf(recording, trial)));
  const wanted = new Set([...recorded, ...sides.flat().map(allOf)].flat(2));
  const documents = searches.slice(0, MOST_SEARCHES_READ).flatMap((search) => recording.documents.of(search));
  return { sides, recorded: recorded.map(distinct), words: readWords(documents, wanted) } as Searched;
}

/** By question: the share of one run's searches that neither got their own answer nor reword a recorded one. */
function uncovered(questions: Searched[], side: 0 | 1): number[] {
  const substitutions = questions.map(({ sides, recorded, words }): Substitution => {
    const trials = sides[side].map(({ own, pooled }) => {
      const used = new Set(own.map(keyOf));
      return { asked: pooled, known: recorded[side].filter((query) => !used.has(keyOf(query))) };
    });
    return { trials, words };
  });
  return sharesUncovered(substitutions).map((shares, at) => {
    const searchers = (questions[at] as Searched).sides[side];
    const lacking = searchers.map(({ trial, pooled }, index) =>
      Math.min(pooled.length, Math.max((shares[index] ?? 0) * pooled.length, trial.tally.unmatched ?? 0)),
    );
    return sum(lacking) / Math.max(1, sum(searchers.map(({ own, pooled }) => own.length + pooled.length)));
  });
}

/** By question: the share of one run's searches that the other run's twin trials did not make as well. */
function unshared(questions: Searched[], side: 0 | 1): number[] {
  const twinAmong = ({ trial }: Searcher, others: Searcher[]): Searcher | undefined => {
    const twin = twinOf(
      trial,
      others.map((other) => other.trial),
    );
    return others.find((other) => other.trial === twin);
  };
  const pairs = questions.map(({ sides }) =>
    sides[side]
      .filter((one) => allOf(one).length > 0)
      .map((one) => ({ one, twin: twinAmong(one, sides[1 - side] ?? []) })),
  );
  const substitutions = questions.map(({ words, recorded }, at) => {
    const inPools = new Set(recorded.flat().map(keyOf));
    // A search that one side had topped up is not shared with a side that the pool answered.
    const alike = (one: Searcher, { own, pooled }: Searcher): string[][] => {
      const isToppedUp = (query: string[]): boolean => !inPools.has(keyOf(query));
      const isOwn = (query: string[]): boolean => one.own.some((other) => keyOf(other) === keyOf(query));
      return distinct([...own.filter((query) => !isToppedUp(query) || isOwn(query)), ...pooled]);
    };
    const trials = (pairs[at] ?? []).map(({ one, twin }) => ({
      asked: allOf(one),
      known: twin ? alike(one, twin) : [],
    }));
    return { trials, words };
  });
  return sharesUncovered(substitutions).map((shares, at) => {
    // Words alone do not show whether two searches had the same settings.
    const otherSettings = (pairs[at] ?? []).map(
      ({ one, twin }) => one.trial.tally.unmatched !== twin?.trial.tally.unmatched,
    );
    return shares.length > 0 ? mean(shares.map((share, index) => (otherSettings[index] ? 1 : share))) : 0;
  });
}

export function poolGap(recording: Recording, from: Run, to: Run): PoolGap {
  const pooled = [...from.trials, ...to.trials].filter(({ tally }) => tally.evidence.pool > 0);
  if (pooled.length === 0) return { coverage: [1, 1], doubts: new Map() };
  const shared = [...from.citations.keys()].filter((id) => to.citations.has(id));
  const concerned = new Set(pooled.map(({ question }) => question));
  const ids = shared.filter((id) => concerned.has(id));
  const byQuestion = [from, to].map(({ trials }) => groupBy(trials, ({ question }) => question));
  const questions = ids.map((id) =>
    readQuestion(
      recording,
      id,
      [from, to],
      byQuestion.map((trials) => trials.get(id) ?? []),
    ),
  );
  const lacking = [uncovered(questions, 0), uncovered(questions, 1)];
  const apart = [unshared(questions, 0), unshared(questions, 1)];
  const most = (sides: number[][], at: number): number => Math.max(...sides.map((side) => side[at] ?? 0));
  return {
    coverage: lacking.map((side) => 1 - sum(side) / Math.max(1, shared.length)) as [number, number],
    doubts: new Map(ids.map((id, at) => [id, Math.min(most(lacking, at), most(apart, at))])),
  };
}
