import type { Attribution } from '../../analysis/attribution/attribution.ts';
import type { Contrast } from '../../analysis/comparison.ts';
import type { Report } from '../../analysis/report.ts';
import { metricFacts } from '../../kinds/metrics.ts';
import type { Finding } from '../blocks.ts';
import { finding, list, section } from '../blocks.ts';
import { largestPart } from '../content/contributions.ts';
import {
  attributionShares,
  combinationScores,
  differencesTitle,
  type Estimate,
  estimates,
  gateChecks,
  gateEstimates,
  gateTitle,
} from '../content/differences.ts';
import { mainScores, scoreCaveats } from '../content/scores.ts';
import { gateFinding, verdicts } from '../content/verdicts.ts';
import { notes, warnings } from '../content/warnings.ts';
import { range, series, signed } from '../figures.ts';
import { type Content, markup } from '../markup.ts';
import { clip } from '../plain-text.ts';
import { folded, htmlBlocks, prose } from './blocks.ts';
import { forestPlot } from './forest-plot.ts';

function why({ rows }: Report, contrast: Contrast): Content {
  const { candidate, changed, verdict } = contrast;
  const largest = verdict === 'better' || verdict === 'worse' ? largestPart(rows, contrast) : undefined;
  const link = (text: string, question?: string): Content =>
    markup`<a href="#${String(new URLSearchParams({ candidate, ...(question === undefined ? { section: 'list' } : { question }) }))}">${text}</a>`;
  return [
    markup`<p class="why">${changed.length > 0 && `Changed: ${series(changed)}. `}${link('See the questions')}</p>`,
    largest &&
      markup`<p class="why">Largest ${verdict === 'better' ? 'gain' : 'loss'}: ${link(clip(largest.text || largest.question, 110), largest.question)}</p>`,
  ];
}

function card({ tone, text, detail }: Finding, more?: Content): Content {
  return markup`<article class="verdict ${tone}"><h3>${text}</h3>
${detail.map((text) => markup`<p>${prose(text)}</p>`)}${more}</article>`;
}

/** Until its scope is known, a comparison has figures and no verdict, since the evidence may not support one. */
export function pendingVerdicts(report: Report): Content[] {
  const cards = report.comparisons.map((contrast) => {
    const { baseline, candidate, verdict, difference, interval, reasons } = contrast;
    const more = why(report, { ...contrast, verdict: 'inconclusive' });
    if (verdict === 'invalid')
      return card(finding('warning', `${candidate} against ${baseline} is invalid.`, ...reasons), more);
    const figures = `On the frozen evidence, the difference is ${signed(difference)} (95% interval ${range(interval)}).`;
    const text = `${candidate} against ${baseline}: checking whether the evidence supports a verdict.`;
    return card(finding('neutral', text, ...(difference === null ? [] : [figures])), more);
  });
  const scores = htmlBlocks([mainScores(report, { narrow: true }), ...scoreCaveats(report)]);
  return [markup`<div class="beside"><div>${cards}</div><div>${scores}</div></div>`];
}

export function verdictSection(report: Report): Content[] {
  const { gate, comparisons, margin } = report;
  const cards = verdicts(report).map((finding, index) => {
    const contrast = comparisons[index];
    return card(finding, contrast && why(report, contrast));
  });
  const plot = forestPlot(estimates(comparisons), differencesTitle(report), margin);
  const scores = htmlBlocks([mainScores(report, { narrow: true }), ...scoreCaveats(report)]);
  const scoresFitLeft = Boolean(plot) && cards.length === 1;
  return [
    gate &&
      markup`<div class="beside">${card(gateFinding(gate), htmlBlocks([gateChecks(gate)]))}${forestPlot(gateEstimates(gate), gateTitle(report), margin)}</div>`,
    markup`<div class="beside"><div>${cards}${scoresFitLeft && scores}</div><div>${plot}${!scoresFitLeft && scores}</div></div>`,
  ];
}

export function remarks(report: Report): Content[] {
  return htmlBlocks([
    ...section('Warnings', list(warnings(report), 'warning')),
    ...section('Notes', list(notes(report))),
  ]);
}

export function attributionSection(attribution: Attribution | undefined): Content[] {
  if (!attribution) return [];
  const shares = attribution.factors.flatMap(({ factor, share, interval }): Estimate[] =>
    share === null
      ? []
      : [{ label: factor, value: share, interval, tone: 'neutral', higherIsBetter: attribution.higherIsBetter }],
  );
  const plot = forestPlot(
    shares,
    `Each factor's share of the difference in ${metricFacts(attribution.metric).label}, with 95% intervals`,
  );
  const combinations =
    attribution.trusted && folded('Every combination that was scored', htmlBlocks([combinationScores(attribution)]));
  return [
    markup`<div class="beside"><div>${htmlBlocks(attributionShares(attribution))}${combinations}</div>${plot}</div>`,
  ];
}
