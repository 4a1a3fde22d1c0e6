import { Vocabulary } from '../analysis/diagnostics/overlap.ts';
import { type Source, type Support, sourceOf, supportOf } from '../analysis/diagnostics/rationale-support.ts';
import { sha256 } from '../domain/hash.ts';
import type { Question } from '../domain/question.ts';
import type { Run } from '../domain/run.ts';
import type { DocumentRef, LoggedRequest, Trial } from '../domain/trial.ts';
import { groupBy } from '../scoring/group-by.ts';
import type { Recording } from '../store/recording.ts';

/** Judging stops after the question that reaches either: about a second's work. */
const MOST_RATIONALES = 2000;
const MOST_WORK = 15_000_000;

/** Reads what trials were served. It keeps each exchange that it reads, so one is made for each question. */
function sourceReader(recording: Recording, vocabulary: Vocabulary): (trial: Trial) => Source[] {
  const read = new Map<number, Source[]>();

  function sourcesIn(id: number): Source[] {
    const known = read.get(id);
    if (known) return known;
    const exchange = recording.exchanges.get(id);
    const isPage = exchange.kind === 'http' && exchange.status < 400 && !exchange.failure;
    const sources = isPage
      ? [sourceOf(vocabulary, exchange.url, recording.exchanges.response(exchange).body.toString())]
      : recording.documents
          .of(exchange)
          .map(({ url, title, text, page }) => sourceOf(vocabulary, url, [title, text, page].join('\n')));
    read.set(id, sources);
    return sources;
  }

  function servedBy({ kind, exchange, documents }: LoggedRequest): Source[] {
    if (kind === 'model' || kind === 'token') return [];
    if (documents) return documents.flatMap(([id, rank]: DocumentRef) => sourcesIn(id)[rank] ?? []);
    return exchange === null ? [] : sourcesIn(exchange);
  }

  return (trial) => recording.trials.requests(trial.id).flatMap(servedBy);
}

/** A provider's own search serves documents that we never see. */
export function canBeJudged({ rationale, problems }: Trial): boolean {
  return Boolean(rationale) && !problems.some(({ kind }) => kind === 'provider-search');
}

function precedes(other: Trial, stage: Trial): boolean {
  return other.repeat === stage.repeat && (other.stage === null || other.id <= stage.id);
}

/** The support of rationales, by trial id. Questions are taken in the order of their ids' hashes: a fair, fixed sample. */
export function judgeRationales(recording: Recording, runs: Run[], questions: Question[]): Map<number, Support> {
  const supports = new Map<number, Support>();
  const byRun = runs
    .filter(({ trials }) => trials.some(canBeJudged))
    .map(({ trials }) => groupBy(trials, ({ question }) => question));
  if (byRun.length === 0) return supports;
  const shuffled = questions.map((question) => ({ question, hash: sha256(question.id) }));
  let work = 0;
  for (const { question } of shuffled.sort((a, b) => (a.hash < b.hash ? -1 : 1))) {
    const vocabulary = new Vocabulary();
    const sourcesOf = sourceReader(recording, vocabulary);
    const given = Object.values(question).join('\n');
    for (const trials of byRun.map((byQuestion) => byQuestion.get(question.id) ?? [])) {
      for (const trial of trials.filter((trial) => canBeJudged(trial) && !supports.has(trial.id))) {
        // A stage reads what came before it, and so may draw on what those trials were served.
        const readers = trial.stage === null ? [trial] : trials.filter((other) => precedes(other, trial));
        supports.set(trial.id, supportOf(vocabulary, trial, [...new Set(readers.flatMap(sourcesOf))], given));
      }
    }
    work += vocabulary.work;
    if (supports.size >= MOST_RATIONALES || work >= MOST_WORK) break;
  }
  return supports;
}
