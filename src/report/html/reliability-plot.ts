import * as Plot from '@observablehq/plot';
import type { ConfigSummary } from '../../analysis/config-summary.ts';
import type { Report } from '../../analysis/report.ts';
import { table } from '../blocks.ts';
import { forecastOf } from '../content/contributions.ts';
import { counted, decimal, percent, range, whole } from '../figures.ts';
import { type Content, type Markup, markup } from '../markup.ts';
import { folded, htmlTable } from './blocks.ts';
import { chart, INK } from './chart.ts';

export const PANEL = { width: 300, marginLeft: 46, marginRight: 12 };
export const UNIT_AXIS = {
  domain: [0, 1],
  ticks: [0, 0.2, 0.4, 0.6, 0.8, 1],
  tickFormat: String,
  labelAnchor: 'center',
  labelArrow: 'none',
} satisfies Plot.ScaleOptions;
export const DIAGONAL = ([low, high]: number[] = [0, 1]): Plot.Markish =>
  Plot.link([0], { x1: low, y1: low, x2: high, y2: high, stroke: INK.guide, strokeDasharray: '4 3', strokeWidth: 1 });

const SPREAD_BINS = 20;

function brief(count: number): string {
  return count < 1000 ? String(Math.round(count)) : `${Math.round(count / 1000)}k`;
}

/** A dot and an interval for each bin, under its count. */
export function binMarks(reliability: ConfigSummary['reliability']): Plot.Markish[] {
  const onTop = { frameAnchor: 'top', dy: -18, fill: INK.quiet, className: 'counts' } as const;
  return [
    Plot.ruleX(reliability, {
      x: 'meanForecast',
      y1: (bin) => bin.interval[0],
      y2: (bin) => bin.interval[1],
      title: binTip,
      strokeOpacity: 0.5,
    }),
    Plot.dot(reliability, {
      x: 'meanForecast',
      y: 'observedRate',
      title: binTip,
      r: 3.8,
      fill: INK.neutral,
      stroke: INK.paper,
      strokeWidth: 1,
    }),
    Plot.text(reliability, { ...onTop, x: (bin) => (bin.low + bin.high) / 2, text: (bin) => brief(bin.count) }),
    Plot.text(['n'], { ...onTop, x: 0, dx: -12, fontStyle: 'italic' }),
  ];
}

function binTip({ count, meanForecast, observedRate, interval }: ConfigSummary['reliability'][number]): string {
  const rate = `${percent(observedRate)} came true (95% interval ${range(interval, percent)})`;
  return `${counted(count, 'forecast')} of ${decimal(meanForecast, 2)} on average\n${rate}`;
}

function diagram({ name, reliability, corp, ece }: ConfigSummary): Markup {
  const curve = (corp?.curve ?? []).flatMap(({ low, high, observedRate }) => [
    [low, observedRate],
    [high, observedRate],
  ]);
  const description = `Reliability of ${name}: ECE ${decimal(ece)} over ${counted(reliability.length, 'bin')}. The table of bins follows.`;
  return chart(description, {
    ...PANEL,
    height: 276,
    marginTop: 24,
    marginBottom: 10,
    x: { ...UNIT_AXIS, label: null, tickFormat: () => '', tickSize: 4 },
    y: { ...UNIT_AXIS, label: 'Share that came true' },
    marks: [
      Plot.frame({ stroke: INK.guide }),
      DIAGONAL(),
      Plot.line(curve, { stroke: INK.accent, strokeWidth: 2 }),
      ...binMarks(reliability),
    ],
  });
}

function histogram(probabilities: number[]): number[] {
  const counts = Array<number>(SPREAD_BINS).fill(0);
  for (const probability of probabilities) {
    const bin = counts.findLastIndex((_, index) => index / SPREAD_BINS <= probability);
    counts[bin] = (counts[bin] ?? 0) + 1;
  }
  return counts;
}

function spread(name: string, counts: number[], most: number, height: number): Markup {
  const filled = counts.flatMap((count, bin) => (count > 0 ? `${count} from ${bin / SPREAD_BINS}` : []));
  return chart(`Forecasts of ${name}, in steps of ${1 / SPREAD_BINS}: ${filled.join(', ')}.`, {
    ...PANEL,
    height,
    marginTop: 10,
    marginBottom: 38,
    x: { ...UNIT_AXIS, label: 'Forecast' },
    y: {
      domain: [0, most],
      ticks: [0, most],
      tickFormat: brief,
      label: 'Questions',
      labelAnchor: 'center',
      labelArrow: 'none',
    },
    marks: [
      Plot.rectY(counts, {
        x1: (_, bin) => bin / SPREAD_BINS,
        x2: (_, bin) => (bin + 1) / SPREAD_BINS,
        y: (count) => count,
        title: (count, bin) => `${counted(count, 'question')} from ${bin / SPREAD_BINS} to ${(bin + 1) / SPREAD_BINS}`,
        fill: INK.guide,
        insetLeft: 0.5,
        insetRight: 0.5,
      }),
      Plot.ruleY([0], { stroke: INK.guide }),
    ],
  });
}

function binTable(configs: ConfigSummary[]): Content {
  const bins = configs.flatMap(({ name, reliability }) => reliability.map((bin) => ({ name, ...bin })));
  const columns = table(bins, {
    config: ({ name }) => name,
    bin: ({ low, high }) => range([low, high], (edge) => decimal(edge, 1)),
    '>count': ({ count }) => whole(count),
    '>mean forecast': ({ meanForecast }) => decimal(meanForecast, 3),
    '>came true': ({ observedRate }) => decimal(observedRate, 3),
    '>95% interval': ({ interval }) => range(interval, (end) => decimal(end, 3)),
  });
  return bins.length > 0 && folded('The bins as a table', htmlTable(columns));
}

/** For each valid configuration, its reliability diagram over the spread of its forecasts. */
export function reliabilityPanels({ configs, rows }: Report): Content[] {
  const panels = configs
    .filter(({ valid }) => valid)
    .map((config) => ({
      config,
      counts: histogram(rows.flatMap((row) => forecastOf(row, config.name)?.probability ?? [])),
    }));
  const most = Math.max(0, ...panels.flatMap(({ counts }) => counts));
  if (most === 0) return [];
  const figures = panels.map(({ config, counts }) => {
    const scored = config.reliability.length > 0;
    return markup`<figure><figcaption><b>${config.name}</b>${scored && markup` <span>ECE ${decimal(config.ece, 3)}</span>`}</figcaption>
${scored && diagram(config)}${spread(config.name, counts, most, scored ? 100 : 200)}</figure>`;
  });
  const key = panels.some(({ config }) => config.reliability.length > 0)
    ? markup`Dots are ten equal-width bins with 95% Wilson intervals; <i>n</i> counts each bin. The <span class="key accent">line</span> is the isotonic curve, which needs no bins. A calibrated forecaster lies on the diagonal. Bars show the spread of forecasts.`
    : 'The spread of forecasts. Reliability diagrams need outcomes.';
  return [
    markup`<div class="panels">${figures}</div><p class="caption">${key}</p>`,
    binTable(panels.map(({ config }) => config)),
  ];
}
