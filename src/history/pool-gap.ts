import type { Run } from '../domain/run.ts';
import { type Substitution, sharesUncovered } from '../evidence/coverage.ts';
import { mean, sum } from '../scoring/moments.ts';
import { distinct, keyOf, type Searched, type Searcher, type Searches } from './searches.ts';
import { twinOf } from './trial-key.ts';
import { wordingGap } from './wording-gap.ts';

/** How far the pool's answers may be from those that two runs would get live. */
export interface PoolGap {
  /** For each run, the share of its searches that the recording holds, or holds a rewording of. */
  coverage: [number, number];
  /** The run that has more to gain from a top-up. */
  worseServed: 0 | 1;
  /** By question, from 0 to 1: how far the runs searched differently, in ways that the recording does not cover. */
  doubts: Map<string, number>;
  /** Whether those come mostly from filler. */
  isPadded: boolean;
  /** The questions on which the pool answered words that the other run did not search for. */
  reworded: Set<string>;
}

const allOf = ({ own, pooled }: Searcher): string[][] => distinct([...own, ...pooled]);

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

export function poolGap(searches: Searches, from: Run, to: Run): PoolGap {
  const pooled = [...from.trials, ...to.trials].filter(({ tally }) => tally.evidence.pool > 0);
  if (pooled.length === 0)
    return { coverage: [1, 1], worseServed: 1, doubts: new Map(), isPadded: false, reworded: new Set() };
  const shared = [...from.citations.keys()].filter((id) => to.citations.has(id));
  const concerned = new Set(pooled.map(({ question }) => question));
  const ids = shared.filter((id) => concerned.has(id));
  const questions = ids.map((id) => searches.of(id, from, to));
  const lacking = [uncovered(questions, 0), uncovered(questions, 1)];
  const apart = [unshared(questions, 0), unshared(questions, 1)];
  const most = (sides: number[][], at: number): number => Math.max(...sides.map((side) => side[at] ?? 0));
  const coverage = lacking.map((side) => 1 - sum(side) / Math.max(1, shared.length)) as [number, number];
  const searching = ids.map((_, at) => Math.min(most(lacking, at), most(apart, at)));
  const wording = wordingGap(questions);
  const straying = (side: 0 | 1): number => wording.filter(({ strays }) => strays[side]).length;
  return {
    coverage,
    worseServed: (coverage[0] - coverage[1] || straying(1) - straying(0)) < 0 ? 0 : 1,
    doubts: new Map(ids.map((id, at) => [id, Math.max(searching[at] ?? 0, wording[at]?.padding ?? 0)])),
    isPadded: sum(wording.map(({ padding }) => padding)) > sum(searching),
    reworded: new Set(ids.filter((_, at) => wording[at]?.isReworded)),
  };
}
