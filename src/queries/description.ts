import { sideOf } from '../analysis/compare-runs.ts';
import { scoreRuns } from '../analysis/scored-run.ts';
import { summarise } from '../analysis/summarise.ts';
import type { Question } from '../domain/question.ts';
import type { Forecast, RunHeader } from '../domain/run.ts';
import type { Factors } from '../domain/study.ts';
import { occasionsSoFar } from '../history/occasions.ts';
import { latest, latestOfEach } from '../history/series.ts';
import { kindOf } from '../kinds/index.ts';
import { countTraffic } from '../store/contents.ts';
import type { Recording } from '../store/recording.ts';

export interface DescribedRun {
  finishedAt: string | null;
  factors: Factors;
  code: string;
  valid: boolean;
  scores: Record<string, number>;
  /** Before calibration. */
  answers: { question: string; repeat: number; answer: string }[];
}

/** What a reviewer would want to see change. It holds no ids of rows, which a merge renumbers. */
export interface Description {
  schemaVersion: 1;
  evidenceDigest: string;
  runs: number;
  modelCalls: number;
  configs: { name: string; accepted: DescribedRun | null; newest: DescribedRun | null }[];
  questions: {
    id: string;
    text: string;
    outcome: string | null;
    evidence: { request: string; topUp: boolean; failed: boolean; documents: number; hash: string }[];
  }[];
}

function answerInWords({ status, answer }: Forecast, question: Question | undefined): string {
  if (answer === null) return status;
  // In full, since a rounded answer could hide a change.
  const isBrief = typeof answer !== 'object' || !question || !kindOf(question).fits(answer, question);
  return isBrief ? JSON.stringify(answer) : kindOf(question).describe(answer, question);
}

function describeRun(recording: Recording, header: RunHeader | undefined, questions: Question[]): DescribedRun | null {
  if (!header) return null;
  const run = recording.runs.loadSoFar(header.id);
  const [scored] = scoreRuns([sideOf(run, { study: run.study, questions })], questions, run.study.onFailure);
  const summary = scored && summarise(scored);
  const byId = new Map(questions.map((question) => [question.id, question]));
  return {
    ...{ finishedAt: run.finishedAt, factors: run.factors, code: run.code },
    valid: summary?.valid ?? false,
    scores: summary?.scores ?? {},
    answers: run.forecasts.map((one) => {
      return { question: one.question, repeat: one.repeat, answer: answerInWords(one, byId.get(one.question)) };
    }),
  };
}

function describeQuestion(recording: Recording, question: Question): Description['questions'][number] {
  const { id, text, outcome } = question;
  const evidence = recording.exchanges.evidenceOf(id).map((exchange) => ({
    request: exchange.query === null ? `${exchange.method} ${exchange.url}` : `search "${exchange.query}"`,
    topUp: exchange.sample !== '',
    failed: exchange.failure !== null,
    documents: recording.documents.entriesOf(exchange.id).length,
    hash: exchange.responseHash,
  }));
  return { id, text, outcome: outcome === undefined ? null : kindOf(question).describeOutcome(outcome), evidence };
}

export function descriptionOf(recording: Recording): Description {
  const { questions } = latest(recording)?.study.cumulative ? occasionsSoFar(recording) : recording.questions.read();
  const [accepted, newest] = [recording.runs.accepted(), latestOfEach(recording)];
  const models = countTraffic(recording).filter(({ kind }) => kind === 'model');
  return {
    schemaVersion: 1,
    evidenceDigest: recording.evidenceDigest(),
    runs: recording.runs.list().length,
    modelCalls: models.reduce((total, { exchanges }) => total + exchanges, 0),
    configs: [...newest.keys()].sort().map((name) => ({
      name,
      accepted: describeRun(recording, accepted.get(name), questions),
      newest: describeRun(recording, newest.get(name), questions),
    })),
    questions: questions.toSorted((a, b) => (a.id < b.id ? -1 : 1)).map((one) => describeQuestion(recording, one)),
  };
}
