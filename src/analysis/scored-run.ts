import { counted, firstFew } from '../domain/phrasing.ts';
import type { Question } from '../domain/question.ts';
import type { FailurePolicy, ResultStatus } from '../domain/run.ts';
import { groupBy } from '../scoring/group-by.ts';
import { type Answered, applyCalibration, type Calibrated } from './apply-calibration.ts';
import type { Side } from './side.ts';

/** One question, as one side is scored on it. */
export interface ScoredQuestion {
  question: Question;
  /** For each repeat. */
  statuses: ResultStatus[];
  /** For each repeat: calibrated, or what stands in for an abstention or a failure. */
  probabilities: number[];
  /** The same, but for a fitted calibration, whose fit has here seen this question. */
  inSample: number[];
  /** It counts toward the scores: it is resolved, and the policy on failures has not dropped it. */
  scored: boolean;
}

/** A side made ready for scoring. Its lines are in the order of their ids, so that no input order can matter. */
export interface ScoredRun {
  name: string;
  lines: Map<string, ScoredQuestion>;
  calibration: Calibrated['summary'];
  /** How many values its calibration took from these outcomes. */
  fittedValues: number;
  reasons: string[];
  warnings: string[];
}

const NO_OPINION = 0.5;

const FAILURES_ARE: Record<Exclude<FailurePolicy, 'invalid'>, string> = {
  half: 'are scored as 0.5',
  worst: 'are scored as certain and wrong',
  drop: 'leave their questions out of every configuration, which flatters one that fails on the hard ones',
};

export function linesWith(status: ResultStatus, lines: Iterable<ScoredQuestion>): ScoredQuestion[] {
  return [...lines].filter((line) => line.statuses.includes(status));
}

function warningsAbout(lines: ScoredQuestion[], onFailure: FailurePolicy, strangers: string[]): string[] {
  const [failed, abstained] = [linesWith('failed', lines).length, linesWith('abstained', lines).length];
  const ofAll = `of ${counted(lines.length, 'question')}`;
  return [
    failed > 0 &&
      onFailure !== 'invalid' &&
      `Failures on ${failed} ${ofAll} ${FAILURES_ARE[onFailure]} (onFailure: '${onFailure}').`,
    abstained > 0 && `Abstentions on ${abstained} ${ofAll} are scored as 0.5.`,
    strangers.length > 0 && `Forecasts of questions that are no longer listed are left out: ${firstFew(strangers)}.`,
  ].filter((warning) => warning !== false);
}

function scoreRun(side: Side, questions: ReadonlyMap<string, Question>, onFailure: FailurePolicy): ScoredRun {
  const strangers: string[] = [];
  const known = [...groupBy(side.forecasts, (forecast) => forecast.question)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([id, forecasts]) => {
      const question = questions.get(id);
      if (!question) {
        strangers.push(id);
        return [];
      }
      const ifFailed = onFailure === 'worst' && question.outcome !== undefined ? 1 - question.outcome : NO_OPINION;
      const repeats = forecasts
        .sort((a, b) => a.repeat - b.repeat)
        .map(({ status, probability }): Answered & { status: ResultStatus } => ({
          question,
          status,
          probability: status === 'failed' ? ifFailed : (probability ?? NO_OPINION),
        }));
      return [{ question, repeats }];
    });
  const answered = known.flatMap(({ repeats }) => repeats.filter(({ status }) => status === 'ok'));
  const calibrated = applyCalibration(side.calibration, answered);
  const lines = known.map(({ question, repeats }) => ({
    question,
    statuses: repeats.map((repeat) => repeat.status),
    probabilities: repeats.map((repeat) => repeat.probability),
    inSample: repeats.map((repeat) => repeat.inSample ?? repeat.probability),
    scored: question.outcome !== undefined,
  }));
  return {
    name: side.name,
    lines: new Map(lines.map((line) => [line.question.id, line])),
    calibration: calibrated.summary,
    fittedValues: calibrated.fittedValues ?? 0,
    reasons: side.reasons.length > 0 ? side.reasons : calibrated.reasons,
    warnings: [...side.warnings, ...warningsAbout(lines, onFailure, strangers), ...calibrated.warnings],
  };
}

/** A scoredRun for each side. Under `drop`, a question that a valid one failed leaves them all, so their scores stay comparable. */
export function scoreRuns(
  sides: readonly Side[],
  questions: readonly Question[],
  onFailure: FailurePolicy,
): ScoredRun[] {
  const byId = new Map(questions.map((question) => [question.id, question]));
  const scoredRuns = sides.map((side) => scoreRun(side, byId, onFailure));
  if (onFailure !== 'drop') return scoredRuns;
  const failed = scoredRuns.flatMap(({ lines, reasons }) =>
    reasons.length > 0 ? [] : linesWith('failed', lines.values()),
  );
  for (const { question } of failed) {
    for (const line of scoredRuns.flatMap(({ lines }) => lines.get(question.id) ?? [])) line.scored = false;
  }
  return scoredRuns;
}
