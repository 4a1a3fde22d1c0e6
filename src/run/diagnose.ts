import { debateConduct } from '../compare/diagnostics/debate-conduct.ts';
import type { Diagnostics } from '../compare/diagnostics/diagnostics.ts';
import { memberAgreement } from '../compare/diagnostics/member-agreement.ts';
import {
  type Source,
  type Support,
  sourceOf,
  summariseSupport,
  supportOf,
} from '../compare/diagnostics/rationale-support.ts';
import { stepScores } from '../compare/diagnostics/step-scores.ts';
import { warningsAbout } from '../compare/diagnostics/warnings.ts';
import type { Question } from '../domain/question.ts';
import type { DocumentRef, LoggedRequest, Run, Trial } from '../domain/run.ts';
import { groupBy } from '../scoring/group-by.ts';
import type { Recording } from '../store/recording.ts';

/** Reads what trials were served. It keeps each exchange that it reads, so one is made for each question. */
function sourceReader(recording: Recording): (trial: Trial) => Source[] {
  const read = new Map<number, Source[]>();

  function sourcesIn(id: number): Source[] {
    const known = read.get(id);
    if (known) return known;
    const exchange = recording.exchanges.get(id);
    const isPage = exchange.kind === 'http' && exchange.status < 400 && !exchange.failure;
    const sources = isPage
      ? [sourceOf(exchange.url, recording.exchanges.response(exchange).body.toString())]
      : recording.documents
          .of(exchange)
          .map(({ url, title, text, page }) => sourceOf(url, [title, text, page].join('\n')));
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
function canBeJudged({ rationale, problems }: Trial): boolean {
  return Boolean(rationale) && !problems.some(({ kind }) => kind === 'provider-search');
}

/** The support of every rationale, by trial id, a question at a time. */
function judgeRationales(recording: Recording, runs: Run[], questions: Map<string, Question>): Map<number, Support> {
  const supports = new Map<number, Support>();
  const byRun = runs
    .filter(({ trials }) => trials.some(canBeJudged))
    .map(({ trials }) => groupBy(trials, ({ question }) => question));
  for (const [id, question] of byRun.length > 0 ? questions : []) {
    const sourcesOf = sourceReader(recording);
    const given = Object.values(question).join('\n');
    for (const trials of byRun.map((byQuestion) => byQuestion.get(id) ?? [])) {
      for (const trial of trials.filter((trial) => canBeJudged(trial) && !supports.has(trial.id))) {
        // A stage reads what came before it, and so may draw on what those trials were served.
        const readers = trial.stage === null ? [trial] : trials.filter((other) => precedes(other, trial));
        supports.set(trial.id, supportOf(trial, [...new Set(readers.flatMap(sourcesOf))], given));
      }
    }
  }
  return supports;
}

function precedes(other: Trial, stage: Trial): boolean {
  return other.repeat === stage.repeat && (other.stage === null || other.id <= stage.id);
}

/** What the members, stages and rationales of these runs show. It reads no document unless a trial has a rationale. */
export function diagnose(recording: Recording, runs: Run[], questions: Question[]): Diagnostics {
  const byId = new Map(questions.map((question) => [question.id, question]));
  const supports = judgeRationales(recording, runs, byId);
  const debates = runs.map((run) => ({ config: run.config, ...debateConduct(run) }));
  const findings = {
    members: runs.flatMap((run) => memberAgreement(run, byId) ?? []),
    steps: runs.flatMap((run) => stepScores(run, byId)),
    debates: debates.flatMap(({ rows }) => rows),
    support: runs.flatMap(({ config, trials }) => {
      const judged = trials.flatMap((trial): [Trial, Support][] => {
        const support = supports.get(trial.id);
        return support ? [[trial, support]] : [];
      });
      const byStep = groupBy(judged, ([{ stage }]) => stage ?? 'members');
      return [...byStep].map(([step, rows]) => summariseSupport(config, step, rows));
    }),
  };
  const unreadable = debates.flatMap(({ config, unreadable }) =>
    unreadable.map(
      (step) =>
        `In "${config}" (${step}), details.debate is not a list of { side, probability, evidence }, so it was not read.`,
    ),
  );
  return { ...findings, warnings: [...warningsAbout(findings), ...unreadable] };
}
