import type { FailurePolicy } from '../domain/run.ts';
import type { Metric } from '../scoring/loss.ts';
import { mean, sum } from '../scoring/moments.ts';
import { meanLoss } from '../scoring/pairs.ts';
import { scoreForecasts } from '../scoring/scores.ts';
import type { QuestionRow } from './comparison.ts';
import type { ConfigSummary } from './config-summary.ts';
import { linesWith, type ScoredQuestion, type ScoredRun } from './scored-run.ts';

const NO_SCORES = {
  baseRate: null,
  brier: null,
  logScore: null,
  ece: null,
  eceEqualMass: null,
  sharpness: null,
  auc: null,
  skill: null,
  reliability: [],
  corp: null,
};

/** Each question weighs the same however often it was repeated, so repeats do not narrow a bin's interval. */
function scoresOf(lines: ScoredQuestion[], repeats: number): Pick<ConfigSummary, keyof typeof NO_SCORES> {
  const [probabilities, outcomes, weights]: [number[], number[], number[]] = [[], [], []];
  for (const line of lines) {
    for (const probability of line.probabilities) {
      probabilities.push(probability);
      outcomes.push(line.question.outcome as number);
      weights.push(1 / line.probabilities.length);
    }
  }
  const {
    reliability,
    reliabilityEqualMass: _,
    corp,
    ...scores
  } = scoreForecasts(probabilities, outcomes, repeats > 1 ? { weights } : {});
  const inForecasts = <Group extends { count: number }>(group: Group): Group => ({
    ...group,
    count: Math.round(group.count * repeats),
  });
  return {
    ...scores,
    reliability: reliability.map(inForecasts),
    corp: { ...corp, curve: corp.curve.map(inForecasts) },
  };
}

export function summarise(scoredRun: ScoredRun): ConfigSummary {
  const lines = [...scoredRun.lines.values()];
  const valid = scoredRun.reasons.length === 0;
  const scored = valid ? lines.filter((line) => line.scored) : [];
  const unresolved = lines.filter((line) => line.question.outcome === undefined).length;
  const forecasts = sum(lines.map((line) => line.statuses.length));
  const answered = sum(lines.map((line) => line.statuses.filter((status) => status === 'ok').length));
  const repeats = lines.reduce((most, line) => Math.max(most, line.statuses.length), 1);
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
    ...(scored.length > 0 ? scoresOf(scored, repeats) : NO_SCORES),
    calibration: valid ? scoredRun.calibration : null,
  };
}

export function questionRow(
  question: ScoredQuestion['question'],
  scoredRuns: readonly ScoredRun[],
  metric: Metric,
  onFailure: FailurePolicy,
): QuestionRow {
  const { id, text, cluster = null, outcome = null } = question;
  const forecasts = scoredRuns.flatMap(({ name, lines, reasons }) => {
    const line = lines.get(id);
    if (!line) return [];
    const status = (['failed', 'abstained'] as const).find((bad) => line.statuses.includes(bad)) ?? ('ok' as const);
    const scored = line.scored && reasons.length === 0;
    const hasProbability = status !== 'failed' || scored || onFailure === 'half';
    const loss = scored && outcome !== null ? meanLoss(line.probabilities, outcome, metric) : null;
    return [{ config: name, status, probability: hasProbability ? mean(line.probabilities) : null, loss }];
  });
  return { question: id, text, cluster, outcome, forecasts };
}
