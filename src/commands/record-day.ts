import { compareRuns } from '../analysis/compare-runs.ts';
import type { RecordReport, Report, Today } from '../analysis/report.ts';
import { totalTally } from '../analysis/run-usage.ts';
import { askedId } from '../domain/question.ts';
import type { Run } from '../domain/run.ts';
import type { Session } from '../engine/session.ts';
import { occasionsSoFar } from '../history/occasions.ts';
import { type CalibrationOptions, isFixed } from '../scoring/calibration/spec.ts';
import { sum } from '../scoring/moments.ts';
import { countStudy } from '../store/contents.ts';

/** A fitted calibration learns from the earlier days, which nothing else here has to read. */
function calibratedRows(session: Session, run: Run, report: Report): Report['rows'] {
  const { calibration } = run.factors;
  if (!calibration || isFixed(calibration as CalibrationOptions)) return report.rows;
  const { recording, study } = session;
  return compareRuns([recording.runs.loadSoFar(run.id)], { study, ...occasionsSoFar(recording) }).rows;
}

function forecastsToSubmit(session: Session, run: Run | undefined, report: Report): Today['forecasts'] {
  if (!run) return [];
  const rows = new Map(calibratedRows(session, run, report).map((row) => [row.question, row.forecasts]));
  const lost = session.recording.runs.lostToOutages();
  return session.questions
    .filter(({ id }) => run.citations.has(id))
    .map((question) => {
      const made = lost.has(question.id)
        ? undefined
        : rows.get(question.id)?.find(({ config }) => config === run.config);
      const { status = 'failed', probability = null, answer = probability } = made ?? {};
      const said = status === 'ok' ? { probability, answer } : { probability: null, answer: null };
      return { question: askedId(question), config: run.config, status, ...said };
    });
}

/** Adds today's forecasts and totals. The configurations after the first run in its shadow, and cannot spoil its day. */
export function withToday(session: Session, runs: readonly Run[], report: RecordReport): RecordReport {
  const tallies = runs.map(totalTally);
  const questions = session.questions.filter(({ id }) => runs[0]?.citations.has(id));
  const [first, ...shadows] = report.configs;
  const spoilt = shadows.flatMap(({ name, reasons }) => reasons.map((reason) => `${name}, in shadow: ${reason}`));
  return {
    ...report,
    trusted: first?.valid ?? true,
    warnings: [...report.warnings, ...spoilt],
    today: {
      questions: questions.length,
      again: questions.filter(({ occasionOf }) => occasionOf !== undefined).length,
      evidenceRequests: sum(tallies.map(({ evidence }) => evidence.live)),
      modelCalls: sum(tallies.map(({ modelCalls }) => modelCalls.live)),
      forecasts: forecastsToSubmit(session, runs[0], report),
    },
    totals: countStudy(session.recording),
  };
}
