import type { Attribution } from '../../analysis/attribution/attribution.ts';
import type { Contrast } from '../../analysis/comparison.ts';
import type { GateResult } from '../../analysis/gate/gate-result.ts';
import type { Report } from '../../analysis/report.ts';
import { metricFacts } from '../../kinds/metrics.ts';
import { type Block, list, note, paragraph, type Tone, table } from '../blocks.ts';
import { counted, decimal, pValue, range, signed, whole } from '../figures.ts';
import { baselineName } from './factors.ts';
import { VERDICT_TONES, verdictLabel } from './verdicts.ts';

/** One row of a forest plot. */
export interface Estimate {
  label: string;
  value: number;
  interval: [number, number] | null;
  cautious?: [number, number] | null;
  tone: Tone;
  higherIsBetter?: boolean;
}

/** What lies to the left of zero, and what to the right. */
export function axisEnds([first]: Estimate[]): ['better', 'worse'] | ['worse', 'better'] {
  return first?.higherIsBetter ? ['worse', 'better'] : ['better', 'worse'];
}

/** A row for each comparison that has figures; an invalid one has none. */
export function estimates(
  contrasts: Contrast[],
  label = (contrast: Contrast): string => contrast.candidate,
): Estimate[] {
  return contrasts.flatMap((contrast) => {
    const { difference: value, interval, cautiousInterval: cautious, verdict, higherIsBetter } = contrast;
    return value === null
      ? []
      : { label: label(contrast), value, interval, cautious, tone: VERDICT_TONES[verdict], higherIsBetter };
  });
}

export function differencesTitle(report: Report): string {
  return `Difference in ${metricFacts(report.metric).label} from ${baselineName(report)}, with 95% intervals`;
}

export function gateTitle({ metric }: Report): string {
  return `Change in ${metricFacts(metric).label} from what the gate holds to, with 95% intervals`;
}

export function splits({ splits, comparisons }: Report): Block[] {
  const rows = splits.flatMap(({ field, value, comparisons }) =>
    comparisons.map((contrast) => ({ part: `${field}: ${value ?? '(none)'}`, contrast })),
  );
  if (rows.length === 0) return [];
  return [
    table(rows, {
      split: ({ part }) => part,
      ...(comparisons.length > 1 && { config: ({ contrast }) => contrast.candidate }),
      '>n': ({ contrast }) => whole(contrast.questions),
      '>difference': ({ contrast }) => signed(contrast.difference),
      '>95% interval': ({ contrast }) => range(contrast.interval),
      verdict: ({ contrast }) => verdictLabel(contrast),
    }),
    note('Verdicts are corrected over every split and candidate together.'),
  ];
}

const SCOPES = { 'as-live': ', as it would be live', 'same-documents': ', given the recorded documents' };
const PATH_NAMES = { searching: 'searching: what was found', reasoning: 'reasoning: what was made of it' };

function pathShares({ paths }: Attribution): Block[] {
  if (!paths) return [];
  const shares = table(paths, {
    path: ({ path }) => PATH_NAMES[path],
    '>share': ({ share }) => signed(share),
    '>95% interval': ({ interval }) => range(interval),
    '>p': ({ p }) => pValue(p),
  });
  return [shares];
}

export function attributionShares(attribution: Attribution | undefined): Block[] {
  if (!attribution) return [];
  const { trusted, reasons, from, to, metric, difference, interval, questions, factors, interaction } = attribution;
  if (!trusted) return [paragraph('Invalid: the difference cannot be split.', 'warning'), ...list(reasons)];
  const total = `From ${from} to ${to}, the ${metricFacts(metric).label} moves by ${signed(difference)} (${range(interval)})`;
  const shares = table(factors, {
    factor: ({ factor }) => factor,
    '>share': ({ share }) => signed(share),
    '>95% interval': (factor) => range(factor.interval),
    '>p': ({ p }) => pValue(p),
    '>changed alone': ({ alone }) => signed(alone),
  });
  const scope = attribution.scope ? SCOPES[attribution.scope] : '';
  const together =
    interaction &&
    `The shares include an interaction of ${signed(interaction.share)} (${range(interaction.interval)}).`;
  return [
    paragraph(`${total} on ${counted(questions, 'question')}${scope}. The Shapley shares sum to that.`),
    shares,
    ...(together ? [paragraph(together)] : []),
    ...pathShares(attribution),
  ];
}

export function combinationScores({ combinations }: Attribution): Block {
  return table(combinations, {
    'taken from the candidate': ({ changed }) => changed.join(', ') || 'nothing',
    '>score': ({ score }) => decimal(score),
  });
}

export function checkName({ config, against }: GateResult['checks'][number]): string {
  return `${config} against ${against === 'accepted' ? 'its accepted run' : 'the baseline'}`;
}

/** A row for each check whose two sides differ. */
export function gateEstimates({ checks }: GateResult): Estimate[] {
  return checks.flatMap(({ config, against, comparison }) =>
    comparison && !comparison.identical
      ? estimates([comparison], () => (against === 'accepted' ? config : `${config} (baseline)`))
      : [],
  );
}

export function gateChecks({ checks }: GateResult): Block {
  return { kind: 'facts', rows: checks.map((check) => [check.status, `${checkName(check)}: ${check.message}`]) };
}
