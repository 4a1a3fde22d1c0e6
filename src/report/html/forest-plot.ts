import * as Plot from '@observablehq/plot';
import type { Estimate } from '../content/differences.ts';
import { range, signed } from '../figures.ts';
import { type Content, markup } from '../markup.ts';
import { clip, oneLine } from '../plain-text.ts';
import { chart, INK } from './chart.ts';

const WIDTH = 480;
const ROW_HEIGHT = 54;
const FRAME = { marginTop: 26, marginBottom: 44, marginLeft: 14, marginRight: 14 };

/** Estimates and their intervals against zero, over a band that marks the margin where there is one. */
export function forestPlot(estimates: Estimate[], caption: string, margin?: number): Content {
  if (estimates.length === 0) return null;
  const rows = estimates.map((estimate, index) => ({ ...estimate, y: index + 0.66 }));
  type Row = (typeof rows)[number];
  const ends = rows.flatMap(({ value, interval, cautious }) => [value, ...(interval ?? []), ...(cautious ?? [])]);
  const least = 1.5 * (margin ?? 0) || Math.max(...ends.map(Math.abs)) / 3 || 0.01;
  const [low, high] = [Math.min(-least, ...ends), Math.max(least, ...ends)];
  const slack = (high - low) * 0.06;
  const colour = (row: Row): string => INK[row.tone];
  const span = (key: 'interval' | 'cautious', style: Plot.RuleYOptions): Plot.Markish =>
    Plot.ruleY(
      rows.filter((row) => row[key]),
      { y: 'y', x1: (row) => row[key][0], x2: (row) => row[key][1], stroke: colour, ...style },
    );
  const above = { y: 'y', dy: -17, stroke: INK.paper, strokeWidth: 5, fill: INK.neutral };
  const figures = ({ value, interval }: Estimate): string =>
    `${signed(value)}${interval ? ` (${range(interval)})` : ''}`;

  const drawing = chart(`${caption}: ${rows.map((row) => `${row.label} ${figures(row)}`).join('; ')}.`, {
    ...FRAME,
    width: WIDTH,
    height: FRAME.marginTop + FRAME.marginBottom + ROW_HEIGHT * rows.length,
    x: { domain: [low - slack, high + slack], ticks: 6, label: null, line: true },
    y: { domain: [rows.length, 0], axis: null },
    color: { type: 'identity' },
    marks: [
      margin ? Plot.rect([0], { x1: -margin, x2: margin, y1: 0, y2: rows.length, fill: INK.band }) : null,
      Plot.ruleX([0], { stroke: INK.quiet }),
      Plot.text(['← better'], { x: 0, frameAnchor: 'top', dy: -20, dx: -8, textAnchor: 'end', fill: INK.good }),
      Plot.text(['worse →'], { x: 0, frameAnchor: 'top', dy: -20, dx: 8, textAnchor: 'start', fill: INK.bad }),
      span('cautious', { strokeWidth: 1, strokeDasharray: '2 3' }),
      span('interval', { strokeWidth: 2.5, strokeLinecap: 'round' }),
      Plot.dot(rows, { x: 'value', y: 'y', r: 5.5, fill: colour, stroke: INK.paper }),
      Plot.text(rows, {
        ...above,
        frameAnchor: 'left',
        fontWeight: 600,
        text: ({ label }) => clip(oneLine(label), 22),
      }),
      Plot.text(rows, { ...above, frameAnchor: 'right', fill: INK.quiet, text: figures }),
    ],
  });
  const band = margin ? ` The band is the margin, ±${margin}.` : '';
  const dotted = rows.some(({ cautious }) => cautious) ? ' A dotted line is the cautious interval.' : '';
  return markup`<figure class="forest">${drawing}<figcaption>${caption}.${band}${dotted}</figcaption></figure>`;
}
