import type { ConfigSummary } from '../../analysis/config-summary.ts';
import type { Report } from '../../analysis/report.ts';
import { capitalised, series } from '../../domain/phrasing.ts';
import { KIND_NAMES, type KindName } from '../../domain/question.ts';
import { metricsOf } from '../../kinds/index.ts';
import { BUILT_IN_METRICS, isBuiltIn, metricFacts } from '../../kinds/metrics.ts';
import { type Block, paragraph, section, type Table, table } from '../blocks.ts';
import { decimal, percent, whole } from '../figures.ts';
import { calibrationFits } from './calibration-fits.ts';
import { spendingColumns } from './serving.ts';

type Scored = Pick<ConfigSummary, 'scores' | 'brier' | 'logScore'> & { valid?: boolean };

/** A report saved by an earlier release has no `scores`. */
export function scoresOf({ scores, brier, logScore }: Scored): Record<string, number> {
  return scores ?? (brier === null || logScore === null ? {} : { brier, log: logScore });
}

const hasScores = (config: Scored): boolean => Object.keys(scoresOf(config)).length > 0;

/** Those that some configuration has: the built-in ones in their usual order, then the scorers. */
function metricsIn({ configs }: Report): string[] {
  const names = new Set(configs.flatMap((config) => Object.keys(scoresOf(config))));
  return [...new Set([...BUILT_IN_METRICS, ...names])].filter((name) => names.has(name));
}

const kindsIn = ({ configs }: Report): KindName[] =>
  KIND_NAMES.filter((kind) => configs.some(({ kinds }) => kinds?.[kind]));
const hasBinary = ({ configs }: Report): boolean => configs.some(({ ece }) => ece !== null);

/** Metaculus's scores are shown where they are chosen, or where several kinds have no other in common. */
function mainMetrics(report: Report): string[] {
  const isMixed = kindsIn(report).length > 1;
  const lesser = isMixed ? ['brier', 'crps'] : ['baseline', 'peer'];
  return metricsIn(report).filter((metric) => metric === report.metric || !lesser.includes(metric));
}

function cellOf(row: Scored, metric: string, isFirst: boolean): string {
  if (row.valid === false && isFirst) return 'invalid';
  return decimal(scoresOf(row)[metric], metric === 'baseline' || metric === 'peer' ? 2 : 4);
}

export function scoreColumns<Row extends Scored>(metrics: string[]): Record<string, (row: Row) => string> {
  return Object.fromEntries(
    metrics.map((metric, at) => [`>${metricFacts(metric).short}`, (row: Row) => cellOf(row, metric, at === 0)]),
  );
}

function score(pick: (config: ConfigSummary) => number | null | undefined): (config: ConfigSummary) => string {
  return (config) => decimal(pick(config));
}

const showsReliability = (report: Report): boolean => hasBinary(report) && kindsIn(report).length < 2;

/**
 * The scores that most readers need. Failures and abstentions always have a column once there is one; `narrow` makes
 * room for them by leaving out the lesser scores, as do cost and latency.
 */
export function mainScores(report: Report, { narrow = false } = {}): Table {
  const any = (count: 'unresolved' | 'abstained'): boolean => report.configs.some((config) => config[count] > 0);
  const isText = kindsIn(report).join() === 'text';
  const lesser = !narrow && showsReliability(report);
  const spending = spendingColumns(report.configs);
  return table(report.configs, {
    config: ({ name }) => name,
    ...scoreColumns<ConfigSummary>(mainMetrics(report)),
    ...(lesser && { '>ECE': score(({ ece }) => ece) }),
    ...(lesser && Object.keys(spending).length === 0 && { '>sharpness': score(({ sharpness }) => sharpness) }),
    ...spending,
    [isText ? '>scored' : '>resolved']: ({ questions }) => whole(questions),
    ...(any('unresolved') && { [isText ? '>unscored' : '>open']: ({ unresolved }) => whole(unresolved) }),
    '>failed': ({ failed }) => whole(failed),
    ...(any('abstained') && { '>abstained': ({ abstained }) => whole(abstained) }),
  });
}

/** In a study of several kinds, each one's own first metric and the chosen one. */
function scoresByKind(report: Report): Block[] {
  const kinds = kindsIn(report);
  if (kinds.length < 2) return [];
  const rows = kinds.flatMap((kind) =>
    report.configs.flatMap(({ name, kinds }) =>
      kinds[kind] ? { kind, name, brier: null, logScore: null, ...kinds[kind] } : [],
    ),
  );
  const shown = new Set([...kinds.map((kind) => metricsOf(kind)[0]), report.metric]);
  return [
    table(rows, {
      kind: ({ kind }) => kind,
      config: ({ name }) => name,
      '>n': ({ questions }) => whole(questions),
      ...scoreColumns<(typeof rows)[number]>(metricsIn(report).filter((metric) => shown.has(metric))),
    }),
  ];
}

/** Of numeric questions: how often each central interval held the outcome. */
export function intervalCoverage({ configs }: Report): Block[] {
  const rows = configs.flatMap(({ name, kinds }) =>
    kinds?.numeric ? { name, levels: kinds.numeric.intervalCoverage ?? [] } : [],
  );
  const columns = (rows[0]?.levels ?? []).map(({ level }, at) => [
    `>${percent(level)} held`,
    ({ levels }: (typeof rows)[number]) => percent(levels[at]?.observed),
  ]);
  return columns.length > 0 ? [table(rows, { config: ({ name }) => name, ...Object.fromEntries(columns) })] : [];
}

type ScoreRow = [name: string, cell: (config: ConfigSummary) => string];

const OF_YES_OR_NO: ScoreRow[] = [
  ['Skill over the base rate ↑', score(({ skill }) => skill)],
  ['AUC ↑', score(({ auc }) => auc)],
  ['ECE, equal-width bins ↓', score(({ ece }) => ece)],
  ['ECE, equal-mass bins ↓', score(({ eceEqualMass }) => eceEqualMass)],
  ['Miscalibration ↓', score(({ corp }) => corp?.miscalibration)],
  ['Discrimination ↑', score(({ corp }) => corp?.discrimination)],
  ['Uncertainty', score(({ corp }) => corp?.uncertainty)],
  ['Sharpness', score(({ sharpness }) => sharpness)],
  ['Base rate', ({ baseRate }) => percent(baseRate, 1)],
];

/** A scorer's direction is known only where it is the chosen metric. */
function higherIsBetter(metric: string, report: Report): boolean | undefined {
  if (isBuiltIn(metric)) return metricFacts(metric).higherIsBetter;
  return metric === report.metric ? report.higherIsBetter : undefined;
}

function metricRow(metric: string, at: number, report: Report): ScoreRow {
  const higher = higherIsBetter(metric, report);
  const name = isBuiltIn(metric) ? capitalised(metricFacts(metric).label) : metric;
  return [higher === undefined ? name : `${name} ${higher ? '↑' : '↓'}`, (config) => cellOf(config, metric, at === 0)];
}

/** Every score, a configuration to a column. */
export function allScores(report: Report): Block[] {
  if (!report.configs.some(hasScores)) return [];
  const columns = [{ title: 'score' }, ...report.configs.map(({ name }) => ({ title: name, align: 'right' as const }))];
  const shown: ScoreRow[] = [
    ...metricsIn(report).map((metric, at) => metricRow(metric, at, report)),
    ...(hasBinary(report) ? OF_YES_OR_NO : []),
    ['Coverage', ({ coverage }) => percent(coverage, 1)],
    ['Repeats', ({ repeats }) => whole(repeats)],
  ];
  const reading = [
    '↓ lower is better; ↑ higher is better.',
    hasBinary(report) && kindsIn(report).length > 1 && 'Skill to base rate are of the yes-or-no questions alone.',
    hasBinary(report) &&
      'Brier = miscalibration − discrimination + uncertainty. Sharpness is the mean distance from 0.5.',
    'Coverage is the share of forecasts that gave an answer.',
  ];
  return [
    { kind: 'table', columns, rows: shown.map(([name, cell]) => [name, ...report.configs.map(cell)]) },
    paragraph(reading.filter(Boolean).join(' '), 'quiet'),
    ...scoresByKind(report),
  ];
}

/** Says where scores stand side by side although their comparison is invalid. */
export function scoreCaveats({ comparisons, configs }: Report): Block[] {
  const scored = new Set(configs.filter(hasScores).map(({ name }) => name));
  const apart = comparisons
    .filter(
      ({ verdict, baseline, candidate }) => verdict === 'invalid' && scored.has(baseline) && scored.has(candidate),
    )
    .map(({ baseline, candidate }) => `The scores of ${candidate} and ${baseline} are not comparable.`);
  return apart.map((text) => paragraph(text, 'warning'));
}

function heading(report: Report): string {
  if (!report.configs.some(hasScores)) return 'Forecasts';
  const directions = [false, true].flatMap((higher) => {
    const names = mainMetrics(report).flatMap((metric) =>
      higherIsBetter(metric, report) === higher ? metricFacts(metric).short : [],
    );
    if (!higher && showsReliability(report)) names.push('ECE');
    return names.length > 0 ? `${series(names)}: ${higher ? 'higher' : 'lower'} is better` : [];
  });
  return directions.length > 0 ? `Scores (${directions.join('; ')})` : 'Scores';
}

export function mainScoreSection(report: Report): Block[] {
  return section(heading(report), [mainScores(report), ...scoreCaveats(report)]);
}

export function scoreSection(report: Report): Block[] {
  return [
    ...mainScoreSection(report),
    ...calibrationFits(report),
    ...section('Scores by kind', scoresByKind(report)),
    ...section('How often the central intervals held the outcome', intervalCoverage(report)),
  ];
}
