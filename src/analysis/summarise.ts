import { probabilityIn } from '../domain/answer.ts';
import type { Question } from '../domain/question.ts';
import type { FailurePolicy } from '../domain/study.ts';
import { summariseProbabilities } from '../kinds/binary/summary.ts';
import { KINDS, kindOf } from '../kinds/index.ts';
import type { AnsweredQuestion } from '../kinds/summary.ts';
import { groupBy } from '../scoring/group-by.ts';
import { mean, sum } from '../scoring/moments.ts';
import type { QuestionRow } from './comparison.ts';
import type { ConfigSummary } from './config-summary.ts';
import type { Criterion } from './criterion.ts';
import { isScored, linesWith, type ScoredQuestion, type ScoredRun, scoresIn } from './scored-run.ts';
import { reasonsIn } from './scorer-summary.ts';

/** Each question weighs the same however often it was repeated. */
function meanScores(lines: readonly ScoredQuestion[]): Record<string, number> {
  const names = new Set(lines.flatMap(({ scores }) => Object.keys(scores)));
  const meansOf = (name: string): number[] =>
    lines.flatMap((line) => (scoresIn(line, name) ? mean(line.scores[name] ?? []) : []));
  return Object.fromEntries([...names].map((name) => [name, mean(meansOf(name))]));
}

function resolvedIn(lines: readonly ScoredQuestion[]): AnsweredQuestion[] {
  return lines
    .filter(({ question }) => question.outcome !== undefined)
    .map(({ question, answers }) => ({ question, answers: answers.filter((answer) => answer !== null) }));
}

function byKind(scored: readonly ScoredQuestion[], { fits }: ScoredRun): ConfigSummary['kinds'] {
  const groups = groupBy(scored, ({ question }) => kindOf(question));
  const summaries = Object.values(KINDS).flatMap((kind) => {
    const lines = groups.get(kind);
    if (!lines) return [];
    const calibration = kind.name === 'binary' ? undefined : fits[kind.name];
    const resolved = resolvedIn(lines);
    const own = resolved.length > 0 && kind.summarise?.(resolved);
    return [
      [kind.name, { questions: lines.length, scores: meanScores(lines), ...own, ...(calibration && { calibration }) }],
    ];
  });
  return Object.fromEntries(summaries);
}

export function summarise(scoredRun: ScoredRun): ConfigSummary {
  const lines = [...scoredRun.lines.values()];
  const valid = scoredRun.reasons.length === 0;
  const scored = valid ? lines.filter(isScored) : [];
  const unresolved = lines.filter((line) => !isScored(line) && !line.dropped).length;
  const forecasts = sum(lines.map((line) => line.statuses.length));
  const answered = sum(lines.map((line) => line.statuses.filter((status) => status === 'ok').length));
  const repeats = lines.reduce((most, line) => Math.max(most, line.statuses.length), 1);
  const binary = resolvedIn(scored.filter(({ question }) => kindOf(question) === KINDS.binary));
  const ofBinary = summariseProbabilities(binary as AnsweredQuestion<number>[], repeats);
  const scores = meanScores(scored);
  // Summed in another order, the two could differ in their last digit.
  if (binary.length > 0 && binary.length === scored.length)
    Object.assign(scores, { brier: ofBinary.brier, log: ofBinary.logScore });
  return {
    name: scoredRun.name,
    valid,
    reasons: scoredRun.reasons,
    warnings: scoredRun.warnings,
    questions: lines.length - unresolved,
    unresolved,
    failed: linesWith('failed', lines).length,
    abstained: linesWith('abstained', lines).length,
    coverage: forecasts > 0 ? answered / forecasts : null,
    repeats,
    scores,
    kinds: byKind(scored, scoredRun),
    ...ofBinary,
    brier: scores.brier ?? null,
    logScore: scores.log ?? null,
    calibration: (valid && scoredRun.fits.binary) || null,
  };
}

export function questionRow(
  question: Question,
  scoredRuns: readonly ScoredRun[],
  { metric, higherIsBetter }: Criterion,
  onFailure: FailurePolicy,
): QuestionRow {
  const { id, text, cluster = null, outcome = null } = question;
  const kind = kindOf(question);
  const isBinary = kind === KINDS.binary;
  const forecasts = scoredRuns.flatMap(({ name, lines, reasons }) => {
    const line = lines.get(id);
    if (!line) return [];
    const status = (['failed', 'abstained'] as const).find((bad) => line.statuses.includes(bad)) ?? ('ok' as const);
    const scores = reasons.length === 0 ? scoresIn(line, metric) : undefined;
    const isShown = status !== 'failed' || scores !== undefined || onFailure === 'half';
    const answers = isShown ? line.answers.filter((answer) => answer !== null) : [];
    const answer = answers.length > 0 ? kind.typical(answers, question) : null;
    const score = scores ? mean(scores) : null;
    const loss = higherIsBetter ? null : score;
    return [
      {
        config: name,
        status,
        probability: probabilityIn(answer),
        ...(!isBinary && { answer }),
        score,
        loss,
        ...reasonsIn(line),
      },
    ];
  });
  const ofKind = !isBinary && { kind: kind.name, ...kind.readFields(question) };
  return { question: id, text, cluster, ...ofKind, outcome, forecasts };
}
