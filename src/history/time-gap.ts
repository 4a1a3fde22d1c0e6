import { type Exchange, TOP_UP } from '../domain/exchange.ts';
import { LIMITS } from '../domain/limits.ts';
import type { Question } from '../domain/question.ts';
import type { Run } from '../domain/run.ts';
import { HOUR } from '../domain/time.ts';
import type { Trial } from '../domain/trial.ts';
import { isAfterAsOf, startOf } from '../evidence/leakage.ts';
import { groupBy } from '../scoring/group-by.ts';
import { mean } from '../scoring/moments.ts';
import type { Recording } from '../store/recording.ts';
import { questionsCapturedApart, rechecksBetween } from '../store/top-ups.ts';

/** What became of recorded searches when a top-up asked them again. */
export interface Drift {
  searches: number;
  /** The share of their results that are no longer returned. */
  moved: number;
  /** The share of them that now hold text which may be newer than the recording, and which no date check catches. */
  later: number;
}

/** A question on which one run's evidence is younger than the other's. The shares are from 0 to 1. */
export interface Lateness {
  late: 'baseline' | 'candidate';
  /** How far later evidence may have helped that side, and how much of its evidence it lost to the date check. */
  helped: number;
  hindered: number;
}

export interface TimeGap {
  /** The widest gap between the runs' evidence for one question. */
  hours: number;
  drift: Drift | null;
  /** Searches and pages are dated apart, so a question has up to two. */
  questions: Map<string, Lateness[]>;
  /** The gap is long, and nothing measured what it changed. */
  isUnmeasured: boolean;
  /** One side got pages late that may have changed. */
  hasLatePages: boolean;
}

interface Served {
  used: Exchange[];
  /** The share of its documents that it was not shown for being dated after `asOf`. */
  lost: number;
  /** Whether a top-up showed it such a document even so. */
  sawLate: boolean;
}

function servedTo(recording: Recording, { id, asOf }: Question, trials: Trial[]): Served {
  const evidence = new Map(recording.exchanges.evidenceOf(id).map((exchange) => [exchange.id, exchange]));
  const requests = trials.flatMap((trial) => recording.trials.requests(trial.id));
  const used = requests.flatMap(({ exchange, documents }) =>
    (exchange === null ? (documents ?? []).map(([from]) => from) : [exchange]).flatMap(
      (one) => evidence.get(one) ?? [],
    ),
  );
  const lost = requests.flatMap(({ exchange, documents, served }) => {
    if (exchange === null) return [];
    // A page that a guard withheld counts too, which errs towards doubt.
    if (served === 'refused') return evidence.get(exchange)?.sample === TOP_UP ? 1 : [];
    const entries = recording.documents.entriesOf(exchange);
    return entries.map(({ published }) => Number(documents !== null && isAfterAsOf(published, asOf)));
  });
  const sawLate = requests.some(
    ({ exchange, documents }) =>
      documents === null &&
      evidence.get(exchange ?? 0)?.sample === TOP_UP &&
      recording.documents.entriesOf(exchange ?? 0).some(({ published }) => isAfterAsOf(published, asOf)),
  );
  return { used: [...new Set(used)], sawLate, lost: lost.length > 0 ? mean(lost) : 0 };
}

const timesOf = (exchanges: Exchange[]): number[] => exchanges.map(({ capturedAt }) => Date.parse(capturedAt));

interface Dated extends Served {
  /** Oldest first. */
  times: number[];
  toppedUp: Exchange[];
}

/** A side is dated by what it alone was served, if anything: a late answer that both got makes neither later. */
function dated(side: Served, other: Served, ofSearches: boolean): Dated {
  const shared = new Set(other.used.map(({ id }) => id));
  const isOwn = ({ id }: Exchange): boolean => !shared.has(id);
  const ofKind = side.used.filter(({ kind }) => (kind === 'search') === ofSearches);
  const basis = [ofKind.filter(isOwn), ofKind, side.used].find((some) => some.length > 0) ?? [];
  const toppedUp = side.used.filter((one) => isOwn(one) && one.sample === TOP_UP);
  return { ...side, times: timesOf(basis).sort((a, b) => a - b), toppedUp };
}

interface Gap {
  early: Dated;
  late: Dated;
  side: Lateness['late'];
  hours: number;
}

/** One for searches and one for pages, or what is late on one side would hide what is late on the other. */
function gapsBetween(baseline: Served, candidate: Served): Gap[] {
  if (baseline.used.length === 0 || candidate.used.length === 0) return [];
  return [true, false].flatMap((ofSearches): Gap[] => {
    const [a, b] = [dated(baseline, candidate, ofSearches), dated(candidate, baseline, ofSearches)];
    const lead = (mean(b.times) - mean(a.times)) / HOUR;
    const [early, late] = lead > 0 ? [a, b] : [b, a];
    if (lead === 0 || late.used.every(({ id }) => early.used.some((other) => other.id === id))) return [];
    const span = ((late.times.at(-1) ?? 0) - (early.times[0] ?? 0)) / HOUR;
    const hours = Math.abs(lead) > LIMITS.sameTimeHours ? span : Math.abs(lead);
    return [{ early, late, side: lead > 0 ? 'candidate' : 'baseline', hours }];
  });
}

/** Only searches are asked again, so a page is known to be as it was only by its own word. */
function mayHaveChanged({ kind, responseHeaders }: Exchange, since: number): boolean {
  return kind !== 'search' && !(Date.parse(responseHeaders['last-modified'] ?? '') <= since);
}

function driftOf(recording: Recording, questions: readonly Question[], times: number[]): Drift | null {
  const sorted = times.toSorted((a, b) => a - b);
  const margin = LIMITS.sameTimeHours * HOUR;
  const rechecks = rechecksBetween(
    recording,
    new Date((sorted[0] ?? 0) - margin),
    new Date((sorted.at(-1) ?? 0) + margin),
  );
  const measured = rechecks.flatMap((again) => {
    const alike = recording.exchanges
      .ofQuestion(again.question)
      .filter(({ query, failure }) => query === again.query && !failure);
    const first = alike.find(({ key }) => key === again.key) ?? alike[0];
    if (!first) return [];
    const asOf = questions.find(({ id }) => id === again.question)?.asOf;
    const [before, now] = [recording.documents.of(first), recording.documents.of(again)];
    const isLater = now.some(({ url, text, published }) => {
      const twins = before.filter((old) => old.url === url);
      if (twins.length > 0) return twins.every((old) => old.text !== text);
      if (published === null) return true;
      // The date check withholds what is dated after `asOf`.
      return !isAfterAsOf(published, asOf) && startOf(published) > Date.parse(first.capturedAt);
    });
    const gone = before.map(({ url }) => Number(!now.some((document) => document.url === url)));
    return { moved: gone.length > 0 ? mean(gone) : 0, later: Number(isLater) };
  });
  if (measured.length === 0) return null;
  const share = (part: 'moved' | 'later'): number => mean(measured.map((one) => one[part]));
  return { searches: measured.length, moved: share('moved'), later: share('later') };
}

/** How far apart in time two runs' evidence is, and what that may have done. */
export function timeGap(recording: Recording, from: Run, to: Run, questions: readonly Question[]): TimeGap {
  const apart = questionsCapturedApart(recording, LIMITS.sameTimeHours);
  const byQuestion = [from, to].map(({ trials }) => groupBy(apart.size > 0 ? trials : [], ({ question }) => question));
  const gaps = questions
    .filter(({ id }) => apart.has(id))
    .flatMap((question) => {
      const [one, other] = byQuestion.map((trials) => servedTo(recording, question, trials.get(question.id) ?? [])) as [
        Served,
        Served,
      ];
      return gapsBetween(one, other).map((gap) => {
        const { early, late, hours } = gap;
        const isUnchecked =
          hours > LIMITS.sameDayHours && late.toppedUp.some((page) => mayHaveChanged(page, early.times[0] ?? 0));
        return { ...gap, id: question.id, isUnchecked };
      });
    });
  const long = gaps.filter(({ hours }) => hours > LIMITS.sameTimeHours);
  const toppedUp = long.flatMap(({ late }) => timesOf(late.toppedUp));
  const drift = toppedUp.length > 0 ? driftOf(recording, questions, toppedUp) : null;
  const helped = ({ hours, late, isUnchecked }: (typeof gaps)[number]): number => {
    if (hours <= LIMITS.sameTimeHours || late.toppedUp.length === 0) return 0;
    if (late.sawLate || isUnchecked) return 1;
    return drift?.later ?? Number(hours > LIMITS.sameDayHours);
  };
  return {
    hours: long.reduce((most, { hours }) => Math.max(most, hours), 0),
    drift,
    hasLatePages: gaps.some(({ isUnchecked }) => isUnchecked),
    questions: groupBy(
      gaps.map((gap) => ({
        question: gap.id,
        late: gap.side,
        helped: helped(gap),
        hindered: gap.late.toppedUp.length > 0 ? Math.max(0, gap.late.lost - gap.early.lost) : 0,
      })),
      ({ question }) => question,
    ),
    isUnmeasured: long.some(({ hours, late }) => hours > LIMITS.sameDayHours && (!drift || late.toppedUp.length === 0)),
  };
}
