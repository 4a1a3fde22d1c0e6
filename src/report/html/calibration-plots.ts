import * as Plot from '@observablehq/plot';
import type { Report } from '../../analysis/report.ts';
import type { KindSummary } from '../../kinds/summary.ts';
import { intervalCoverage } from '../content/scores.ts';
import { decimal, percent, range } from '../figures.ts';
import { type Content, type Markup, markup } from '../markup.ts';
import { clip, oneLine } from '../plain-text.ts';
import { folded, htmlBlocks } from './blocks.ts';
import { chart, INK } from './chart.ts';
import { binMarks, DIAGONAL, PANEL, UNIT_AXIS } from './reliability-plot.ts';

const SQUARE = { ...PANEL, height: 288, marginTop: 24, marginBottom: 38 };

/** `plot` tells one configuration's figures apart as files. */
function figure(name: string, plot: string, drawing: Markup, note = plot): Markup {
  return markup`<figure data-plot="${plot}"><figcaption><b>${name}</b> <span>${note}</span></figcaption>${drawing}</figure>`;
}

function panels(figures: Markup[], caption: string): Content {
  return figures.length > 0 && markup`<div class="panels">${figures}</div><p class="caption">${caption}</p>`;
}

function optionCurve(name: string, { option, ece, bins }: NonNullable<KindSummary['reliability']>[number]): Markup {
  const which = option === null ? 'all options' : clip(oneLine(option), 24);
  const spoken = bins.map((bin) => `${percent(bin.observedRate)} of those given ${percent(bin.meanForecast)}`);
  const drawing = chart(`Reliability of ${name} on ${which}: ${spoken.join(', ')}.`, {
    ...SQUARE,
    x: { ...UNIT_AXIS, label: 'Probability given to the option' },
    y: { ...UNIT_AXIS, label: 'Share that were the outcome' },
    marks: [Plot.frame({ stroke: INK.guide }), DIAGONAL(), ...binMarks(bins)],
  });
  return figure(name, which, drawing, `${which}, ECE ${decimal(ece, 3)}`);
}

function pitHistogram(name: string, pit: number[], highest: number): Markup {
  const even = 1 / pit.length;
  const drawing = chart(
    `Where outcomes fell in the forecasts of ${name}, by tenths: ${pit.map((share) => percent(share)).join(', ')}.`,
    {
      ...SQUARE,
      x: { ...UNIT_AXIS, label: 'Forecast CDF at the outcome' },
      y: { domain: [0, highest], ticks: 5, label: 'Share of questions', labelAnchor: 'center', labelArrow: 'none' },
      marks: [
        Plot.rectY(pit, {
          x1: (_, bin) => bin * even,
          x2: (_, bin) => (bin + 1) * even,
          y: (share) => share,
          title: (share, bin) =>
            `${percent(share)} of outcomes fell between ${percent(bin * even)} and ${percent((bin + 1) * even)}`,
          fill: INK.accent,
          insetLeft: 1,
          insetRight: 1,
        }),
        Plot.ruleY([even], { stroke: INK.neutral, strokeDasharray: '4 3' }),
        Plot.ruleY([0], { stroke: INK.guide }),
      ],
    },
  );
  return figure(name, 'PIT histogram', drawing);
}

function coverageTip({ level, observed, interval }: NonNullable<KindSummary['intervalCoverage']>[number]): string {
  return `Its ${percent(level)} intervals held ${percent(observed)} of outcomes (95% interval ${range(interval, percent)})`;
}

function coveragePlot(name: string, levels: NonNullable<KindSummary['intervalCoverage']>): Markup {
  const spoken = levels.map(({ level, observed }) => `its ${percent(level)} intervals held ${percent(observed)}`);
  const drawing = chart(`Interval coverage of ${name}: ${spoken.join(', ')}.`, {
    ...SQUARE,
    x: { ...UNIT_AXIS, label: 'Level of the central interval' },
    y: { ...UNIT_AXIS, label: 'Share that held the outcome' },
    marks: [
      Plot.frame({ stroke: INK.guide }),
      DIAGONAL(),
      Plot.ruleX(levels, {
        x: 'level',
        y1: ({ interval }) => interval[0],
        y2: ({ interval }) => interval[1],
        strokeOpacity: 0.5,
      }),
      Plot.dot(levels, {
        title: coverageTip,
        x: 'level',
        y: 'observed',
        r: 3.8,
        fill: INK.neutral,
        stroke: INK.paper,
        strokeWidth: 1,
      }),
    ],
  });
  return figure(name, 'interval coverage', drawing);
}

/** How well calibrated each configuration is on choice and on numeric questions. */
export function calibrationPanels(report: Report): Content[] {
  const { configs } = report;
  const numeric = configs.flatMap(({ name, kinds }) => (kinds?.numeric ? { name, ...kinds.numeric } : []));
  const highest = Math.max(0.2, ...numeric.flatMap(({ pit = [] }) => pit));
  const plots = [
    panels(
      configs.flatMap(({ name, kinds }) => (kinds?.choice?.reliability ?? []).map((curve) => optionCurve(name, curve))),
      'Choice questions, with each option taken as a yes-or-no forecast. An option that ten or more questions share has a diagram of its own.',
    ),
    panels(
      numeric.flatMap(({ name, pit = [], intervalCoverage = [] }) => [
        pitHistogram(name, pit, highest),
        coveragePlot(name, intervalCoverage),
      ]),
      'Numeric questions. A calibrated histogram is flat: a U means that forecasts are too narrow, a hump too wide, and a slope biased. Coverage has 95% Wilson intervals.',
    ),
    numeric.length > 0 && folded('Coverage as a table', htmlBlocks(intervalCoverage(report))),
  ];
  return plots.filter(Boolean);
}
