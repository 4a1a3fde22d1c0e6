import type { ConfigSummary } from '../../analysis/config-summary.ts';
import type { Report } from '../../analysis/report.ts';
import { type Block, note, paragraph, section, type Table, table } from '../blocks.ts';
import { decimal, percent, whole } from '../figures.ts';

function hasScores({ configs }: Report): boolean {
  return configs.some(({ brier }) => brier !== null);
}

function score(pick: (config: ConfigSummary) => number | null | undefined): (config: ConfigSummary) => string {
  return (config) => decimal(pick(config));
}

const brier = (config: ConfigSummary): string => (config.valid ? decimal(config.brier) : 'invalid');

/**
 * The scores that most readers need. Failures and abstentions always have a column once there is one; `narrow` makes
 * room for them by leaving out the lesser scores.
 */
export function mainScores(report: Report, { narrow = false } = {}): Table {
  const any = (count: 'unresolved' | 'abstained'): boolean => report.configs.some((config) => config[count] > 0);
  return table(report.configs, {
    config: ({ name }) => name,
    ...(hasScores(report) && {
      '>Brier': brier,
      '>log': score(({ logScore }) => logScore),
      ...(!narrow && { '>ECE': score(({ ece }) => ece), '>sharpness': score(({ sharpness }) => sharpness) }),
    }),
    '>resolved': ({ questions }) => whole(questions),
    ...(any('unresolved') && { '>open': ({ unresolved }) => whole(unresolved) }),
    '>failed': ({ failed }) => whole(failed),
    ...(any('abstained') && { '>abstained': ({ abstained }) => whole(abstained) }),
  });
}

const EVERY_SCORE: [name: string, cell: (config: ConfigSummary) => string][] = [
  ['Brier score ↓', brier],
  ['Log score ↓', score(({ logScore }) => logScore)],
  ['Skill over the base rate ↑', score(({ skill }) => skill)],
  ['AUC ↑', score(({ auc }) => auc)],
  ['ECE, equal-width bins ↓', score(({ ece }) => ece)],
  ['ECE, equal-mass bins ↓', score(({ eceEqualMass }) => eceEqualMass)],
  ['Miscalibration ↓', score(({ corp }) => corp?.miscalibration)],
  ['Discrimination ↑', score(({ corp }) => corp?.discrimination)],
  ['Uncertainty', score(({ corp }) => corp?.uncertainty)],
  ['Sharpness', score(({ sharpness }) => sharpness)],
  ['Base rate', ({ baseRate }) => percent(baseRate, 1)],
  ['Coverage', ({ coverage }) => percent(coverage, 1)],
  ['Repeats', ({ repeats }) => whole(repeats)],
];

const READING =
  '↓ lower is better; ↑ higher is better. Brier = miscalibration − discrimination + uncertainty. Sharpness is the mean distance from 0.5, and coverage the share of forecasts that gave a probability.';

/** Every score, a configuration to a column. */
export function allScores(report: Report): Block[] {
  if (!hasScores(report)) return [];
  const columns = [{ title: 'score' }, ...report.configs.map(({ name }) => ({ title: name, align: 'right' as const }))];
  const rows = EVERY_SCORE.map(([name, cell]) => [name, ...report.configs.map(cell)]);
  return [{ kind: 'table', columns, rows }, note(READING)];
}

/** Says where scores stand side by side although their comparison is invalid. */
export function scoreCaveats({ comparisons, configs }: Report): Block[] {
  const scored = new Set(configs.filter(({ brier }) => brier !== null).map(({ name }) => name));
  const apart = comparisons
    .filter(
      ({ verdict, baseline, candidate }) => verdict === 'invalid' && scored.has(baseline) && scored.has(candidate),
    )
    .map(({ baseline, candidate }) => `The scores of ${candidate} and ${baseline} are not comparable.`);
  return apart.map((text) => paragraph(text, 'warning'));
}

export function calibrationFits({ configs }: Report): Block[] {
  return configs.flatMap(({ name, calibration, brier: after }): Block[] => {
    if (!calibration) return [];
    const { method, validation, brierBefore, brierInSample, spread, fixed } = calibration;
    const spreads = spread.map(({ parameter, min, max }) => `${parameter} ${decimal(min, 3)} to ${decimal(max, 3)}`);
    const fit = JSON.stringify(fixed);
    const sentences = [
      `${name}: ${method} calibration (${validation}) took the Brier score from ${decimal(brierBefore)} to ${decimal(after)}.`,
      brierInSample === null ? '' : `In sample, which flatters it, the score is ${decimal(brierInSample)}.`,
      spreads.length > 0 ? `Over the folds: ${spreads.join(', ')}.` : '',
      brierInSample === null ? '' : `The fit on every question is ${fit.length > 160 ? 'in the JSON report.' : fit}`,
    ];
    return [paragraph(sentences.filter(Boolean).join(' '))];
  });
}

export function scoreSection(report: Report): Block[] {
  const heading = hasScores(report) ? 'Scores (Brier, log and ECE: lower is better)' : 'Forecasts';
  return section(heading, [mainScores(report), ...scoreCaveats(report), ...calibrationFits(report)]);
}
