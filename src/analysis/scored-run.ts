import type { AnswerValue } from '../domain/answer.ts';
import { counted, firstFew, series } from '../domain/phrasing.ts';
import type { Question } from '../domain/question.ts';
import type { FailurePolicy } from '../domain/study.ts';
import type { ResultStatus } from '../domain/trial.ts';
import { type Calibrations, calibrateAnswers } from '../kinds/calibrate-answers.ts';
import type { Answered } from '../kinds/calibration.ts';
import { kindOf } from '../kinds/index.ts';
import { scoreAnswers } from '../kinds/score-answers.ts';
import { groupBy } from '../scoring/group-by.ts';
import { applyMarks, type Marks } from './marks.ts';
import { scoreAgainstPeers } from './peers.ts';
import type { Side, SideForecast } from './side.ts';

/** One question, as one side is scored on it. Every list has an entry for each repeat. */
export interface ScoredQuestion {
  question: Question;
  statuses: ResultStatus[];
  /** Calibrated, or what stands in for an abstention or a failure. */
  answers: (AnswerValue | null)[];
  /** The same, but for a fitted calibration, whose fit has here seen this question. */
  inSample: (AnswerValue | null)[];
  /** By metric or scorer; only those that can score this question now. */
  scores: Record<string, number[]>;
  /** By scorer. */
  marks?: Record<string, Marks>;
  /** The policy on failures has taken its scores away. */
  dropped: boolean;
  /** How many sides its peer score is set against, its own included. */
  peers: number;
}

/** A side made ready for scoring. Its lines are in the order of their ids, so that no input order can matter. */
export interface ScoredRun extends Calibrations {
  name: string;
  lines: Map<string, ScoredQuestion>;
}

export function linesWith(status: ResultStatus, lines: Iterable<ScoredQuestion>): ScoredQuestion[] {
  return [...lines].filter((line) => line.statuses.includes(status));
}

export function scoresIn({ scores }: ScoredQuestion, metric: string): number[] | undefined {
  return Object.hasOwn(scores, metric) ? scores[metric] : undefined;
}

export const isScored = ({ scores }: ScoredQuestion): boolean => Object.keys(scores).length > 0;

function noOpinionIs(lines: ScoredQuestion[]): string {
  const words = new Set(lines.map(({ question }) => kindOf(question).noOpinionIs));
  return `are scored as ${series([...words])}${words.size > 1 ? ', by kind' : ''}`;
}

function warningsAbout(lines: ScoredQuestion[], onFailure: FailurePolicy, strangers: string[]): string[] {
  const [failed, abstained] = [linesWith('failed', lines), linesWith('abstained', lines)];
  const ofAll = `of ${counted(lines.length, 'question')}`;
  const failuresAre = {
    half: noOpinionIs(failed),
    worst: 'are scored as certain and wrong',
    drop: 'leave their questions out of every configuration, which flatters one that fails on the hard ones',
  };
  return [
    failed.length > 0 &&
      onFailure !== 'invalid' &&
      `Failures on ${failed.length} ${ofAll} ${failuresAre[onFailure]} (onFailure: '${onFailure}').`,
    abstained.length > 0 && `Abstentions on ${abstained.length} ${ofAll} ${noOpinionIs(abstained)}.`,
    strangers.length > 0 && `Forecasts of questions that are no longer listed are left out: ${firstFew(strangers)}.`,
  ].filter((warning) => warning !== false);
}

function standIn(status: ResultStatus, question: Question, onFailure: FailurePolicy): AnswerValue | null {
  const kind = kindOf(question);
  if (status !== 'failed' || onFailure !== 'worst' || question.outcome === undefined) return kind.noOpinion(question);
  return kind.certainAndWrong(question.outcome, question);
}

function scoreRun(side: Side, questions: ReadonlyMap<string, Question>, onFailure: FailurePolicy): ScoredRun {
  const strangers: string[] = [];
  const misfits = new Set<string>();
  const answered = new Map<SideForecast, Answered>();
  const known = [...groupBy(side.forecasts, (forecast) => forecast.question)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([id, forecasts]) => {
      const question = questions.get(id);
      if (!question) {
        strangers.push(id);
        return [];
      }
      for (const forecast of forecasts.sort((a, b) => a.repeat - b.repeat)) {
        const { status, answer } = forecast;
        if (status !== 'ok' || answer === null) continue;
        if (kindOf(question).fits(answer, question)) answered.set(forecast, { question, answer });
        else misfits.add(id);
      }
      return [{ question, forecasts }];
    });
  const calibrated = calibrateAnswers(side.calibration, [...answered.values()]);
  const lines = known.map(({ question, forecasts }): ScoredQuestion => {
    const answers = forecasts.map((one) => answered.get(one)?.answer ?? standIn(one.status, question, onFailure));
    return {
      question,
      statuses: forecasts.map(({ status }) => status),
      answers,
      inSample: forecasts.map((one, repeat) => answered.get(one)?.inSample ?? answers[repeat] ?? null),
      scores: scoreAnswers(answers, question),
      dropped: false,
      peers: 0,
    };
  });
  const misfit = `Its answers to ${counted(misfits.size, 'question')} (${firstFew([...misfits])}) were given for another kind, other options or another range. Run \`samefacts replay\`, or undo the change.`;
  const ownReasons = misfits.size > 0 ? [misfit] : calibrated.reasons;
  return {
    ...calibrated,
    name: side.name,
    lines: new Map(lines.map((line) => [line.question.id, line])),
    reasons: side.reasons.length > 0 ? side.reasons : ownReasons,
    warnings: [...side.warnings, ...warningsAbout(lines, onFailure, strangers), ...calibrated.warnings],
  };
}

/** A question that a valid side failed leaves them all, so that their scores stay comparable. */
function dropFailed(scoredRuns: readonly ScoredRun[]): void {
  const failed = scoredRuns.flatMap(({ lines, reasons }) =>
    reasons.length > 0 ? [] : linesWith('failed', lines.values()),
  );
  for (const { question } of failed) {
    for (const line of scoredRuns.flatMap(({ lines }) => lines.get(question.id) ?? [])) {
      line.dropped ||= isScored(line);
      line.scores = {};
    }
  }
}

/** Scores each side. `peers` are those that a peer score is set against: by default, all. */
export function scoreRuns(
  sides: readonly Side[],
  questions: readonly Question[],
  onFailure: FailurePolicy,
  peers: readonly Side[] = sides,
): ScoredRun[] {
  const byId = new Map(questions.map((question) => [question.id, question]));
  const scoredRuns = sides.map((side) => scoreRun(side, byId, onFailure));
  applyMarks(scoredRuns, sides, onFailure);
  if (onFailure === 'drop') dropFailed(scoredRuns);
  const field = scoredRuns.filter(({ reasons }, at) => reasons.length === 0 && peers.includes(sides[at] as Side));
  scoreAgainstPeers(scoredRuns, field);
  return scoredRuns;
}
