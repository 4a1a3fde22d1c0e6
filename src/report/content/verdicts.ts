import type { Contrast, Verdict } from '../../analysis/comparison.ts';
import type { ConfigSummary } from '../../analysis/config-summary.ts';
import type { GateResult } from '../../analysis/gate/gate-result.ts';
import type { Report } from '../../analysis/report.ts';
import { timeApart } from '../../analysis/scope/explain-doubt.ts';
import { differenceName, metricFacts } from '../../kinds/metrics.ts';
import { sum } from '../../scoring/moments.ts';
import { type Block, type Finding, finding, paragraph, type Tone } from '../blocks.ts';
import { counted, decimal, pValue, range, signed } from '../figures.ts';
import { versionChange } from './factors.ts';
import { correction, judgeWords } from './scorers.ts';
import { scoresOf } from './scores.ts';

export const SIMULATED =
  'Simulated: the evidence and the model are made up, so this says nothing about any real system.';

export function simulatedNotice({ simulated }: { simulated: boolean }): Block[] {
  return simulated ? [paragraph(SIMULATED, 'warning')] : [];
}

export const VERDICT_TONES: Record<Verdict, Tone> = {
  better: 'good',
  worse: 'bad',
  equivalent: 'neutral',
  inconclusive: 'neutral',
  invalid: 'warning',
};

function claimOf({ verdict, candidate, baseline, withheld, questions }: Contrast): string {
  if (verdict === 'equivalent') return `${candidate} is equivalent to ${baseline}`;
  if (verdict !== 'inconclusive') return `${candidate} is ${verdict} than ${baseline}`;
  if (questions === 0) return `No verdict yet on ${candidate} against ${baseline}`;
  if (withheld) return `No verdict on ${candidate} against ${baseline}`;
  return `${candidate} against ${baseline} is inconclusive`;
}

/** What a verdict covers, to end its sentence. */
function scopeWords({ support }: Pick<Contrast, 'support'>): string {
  if (!support) return '';
  if (support.limit === 'later') {
    return support.hoursApart > 0
      ? `, on searches made ${timeApart(support.hoursApart)} apart, not as live`
      : ', on searches made at different times, not as live';
  }
  if (support.doubt) return ': the same documents cannot show what their searches would find live';
  if (support.limit === 'none') return ', given the same documents or none, not as live';
  return support.limit ? ', given the same documents' : ', as it would be live';
}

function sentenceOf(contrast: Contrast): string {
  const { verdict, candidate, baseline } = contrast;
  if (verdict === 'invalid') return `Invalid: ${candidate} cannot be compared with ${baseline}.`;
  return `${claimOf(contrast)}${judgeWords(contrast)}${scopeWords(contrast)}.`;
}

function figuresOf(contrast: Contrast, amongOthers: boolean): string[] {
  const { difference, interval, cautiousInterval, pAdjusted, questions, clusters } = contrast;
  if (contrast.identical && contrast.verdict !== 'invalid')
    return [`They gave the same forecasts${contrast.support?.doubt ? ' from the recording' : ''}.`];
  if (difference === null) return [];
  const evidence = [
    ...(interval ? [`95% ${contrast.sequential ? 'sequential ' : ''}interval ${range(interval)}`] : []),
    ...(cautiousInterval ? [`cautiously ${range(cautiousInterval)}`] : []),
    ...(pAdjusted === null || contrast.withheld ? [] : [`${amongOthers ? 'adjusted ' : ''}p ${relation(pAdjusted)}`]),
  ];
  const metric = differenceName(contrast.metric);
  const sample = `${counted(questions, 'question')}${clusters < questions ? ` in ${counted(clusters, 'cluster')}` : ''}`;
  const within = contrast.verdict === 'equivalent' ? `, within the margin of ${contrast.margin}` : '';
  return [
    `${metric} ${signed(difference)}${evidence.length ? ` (${evidence.join('; ')})` : ''} on ${sample}${within}.`,
  ];
}

function stopOrGoOn({ decision, support }: Contrast): string[] {
  // More questions would not settle a doubt about the evidence.
  if (!decision || support?.doubt) return [];
  return [
    decision === 'stop'
      ? 'You can stop: this verdict allows for every look so far.'
      : 'Go on, and look as often as you like.',
  ];
}

function relation(p: number): string {
  return p < 0.001 ? '< 0.001' : `= ${pValue(p)}`;
}

export function verdictLabel({ verdict, withheld }: Contrast): string {
  return withheld ? 'no verdict' : verdict;
}

export function contrastFinding(contrast: Contrast, amongOthers = contrast.pAdjusted !== contrast.p): Finding {
  const figures = figuresOf(contrast, amongOthers);
  return finding(
    VERDICT_TONES[contrast.verdict],
    sentenceOf(contrast),
    ...figures,
    ...correction(contrast),
    ...contrast.reasons,
    ...stopOrGoOn(contrast),
  );
}

function loneFinding(config: ConfigSummary, metric: Report['metric']): Finding {
  const { name, valid, reasons, questions, unresolved } = config;
  if (!valid) return finding('warning', `Invalid: ${name} cannot be scored.`, ...reasons);
  const score = scoresOf(config)[metric] ?? null;
  const { label } = metricFacts(metric);
  const kinds = Object.values(config.kinds ?? {}).filter(({ scores }) => metric in scores);
  const scored =
    kinds.length < Object.keys(config.kinds ?? {}).length ? sum(kinds.map((kind) => kind.questions)) : questions;
  const sentence =
    score === null
      ? `${name} forecast ${counted(questions + unresolved, 'question')}, and none can be scored yet.`
      : `${name} has ${/^([aeiou]|F1)/i.test(label) ? 'an' : 'a'} ${label} of ${decimal(score)} on ${counted(scored, 'question')}.`;
  return finding('neutral', sentence, 'No other configuration is compared with it, so there is no verdict.');
}

/** One finding for each comparison, or one for a configuration that stands alone. */
export function verdicts(report: Report): Finding[] {
  const { comparisons, configs, metric } = report;
  if (comparisons.length === 0) return configs.map((config) => loneFinding(config, metric));
  return comparisons.map((contrast) => {
    const found = contrastFinding(contrast, comparisons.length > 1);
    return { ...found, detail: [...found.detail, ...versionChange(report, contrast)] };
  });
}

/** With their figures, more verdicts than this would push the scores off the screen. */
const MOST_IN_FULL = 2;

export function briefVerdicts(report: Report): Finding[] {
  if (report.comparisons.length <= MOST_IN_FULL) return verdicts(report);
  return report.comparisons.map((contrast) => ({
    ...contrastFinding(contrast),
    detail: [...contrast.reasons, ...stopOrGoOn(contrast)],
  }));
}

export function gateFinding({ checks, exitCode }: GateResult): Finding {
  const total = counted(checks.length, 'check');
  const others = checks.filter(({ status }) => status !== 'pass').length;
  if (exitCode === 0) return finding('good', `The gate passed: ${total}.`);
  const detail = `${others} of ${total} did not pass.`;
  if (exitCode === 1) return finding('bad', 'The gate failed.', detail);
  return finding('warning', 'The gate cannot be trusted: a run is stale or invalid.', detail);
}
