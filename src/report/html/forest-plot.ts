import * as Plot from '@observablehq/plot';
import { axisEnds, type Estimate } from '../content/differences.ts';
import { range, signed } from '../figures.ts';
import { type Content, markup } from '../markup.ts';
import { clip, oneLine } from '../plain-text.ts';
import { chart, INK } from './chart.ts';

const FRAME = { width: 480, marginTop: 24, marginBottom: 28, marginRight: 68 };
/** There is no font to measure on the server; this is ample for the larger type of a narrow screen. */
const CHARACTER_WIDTH = 8;

function domainOf(estimates: Estimate[], margin: number | undefined): [number, number] {
  const ends = estimates.flatMap(({ value, interval, cautious }) => [value, ...(interval ?? []), ...(cautious ?? [])]);
  // Both sides of zero always show, with room for their captions.
  const least = Math.max(1.4 * (margin ?? 0), Math.max(...ends.map(Math.abs)) / 5) || 0.01;
  const [low, high] = [Math.min(-least, ...ends), Math.max(least, ...ends)];
  return [low - (high - low) * 0.04, high + (high - low) * 0.04];
}

/** Estimates and their intervals against zero, over a band that marks the margin where there is one. */
export function forestPlot(estimates: Estimate[], caption: string, margin?: number): Content {
  if (estimates.length === 0) return null;
  const rows = estimates.map((estimate, index) => ({
    ...estimate,
    y: index + 0.5,
    name: clip(oneLine(estimate.label), 20),
  }));
  const colour = ({ tone }: Estimate): string => INK[tone];
  const tip = ({ label, value, interval, cautious }: Estimate): string =>
    [
      `${oneLine(label)}: ${signed(value)}`,
      interval && `95% interval ${range(interval)}`,
      cautious && `cautious ${range(cautious)}`,
    ]
      .filter(Boolean)
      .join('\n');
  const span = (key: 'interval' | 'cautious', style: Plot.RuleYOptions): Plot.Markish =>
    Plot.ruleY(
      rows.filter((row) => row[key]),
      { y: 'y', x1: (row) => row[key][0], x2: (row) => row[key][1], stroke: colour, title: tip, ...style },
    );
  const marginLeft = 10 + CHARACTER_WIDTH * Math.max(...rows.map(({ name }) => name.length));
  const [left, right] = axisEnds(estimates);
  const ink = { better: INK.good, worse: INK.bad };
  const spoken = rows.map(({ label, value, interval }) => `${label} ${signed(value)}, ${range(interval)}`);

  const drawing = chart(`${caption}: ${spoken.join('; ')}.`, {
    ...FRAME,
    marginLeft,
    height: FRAME.marginTop + FRAME.marginBottom + (rows.length > 5 ? 32 : 48) * rows.length,
    x: { domain: domainOf(estimates, margin), ticks: 4, label: null, line: true },
    y: { domain: [rows.length, 0], axis: null },
    color: { type: 'identity' },
    marks: [
      margin ? Plot.rect([0], { x1: -margin, x2: margin, y1: 0, y2: rows.length, fill: INK.band }) : null,
      Plot.ruleX([0], { stroke: INK.quiet }),
      Plot.text([`← ${left}`], { x: 0, frameAnchor: 'top', dy: -20, dx: -8, textAnchor: 'end', fill: ink[left] }),
      Plot.text([`${right} →`], { x: 0, frameAnchor: 'top', dy: -20, dx: 8, textAnchor: 'start', fill: ink[right] }),
      span('cautious', { strokeWidth: 1, strokeDasharray: '2 2' }),
      span('interval', { strokeWidth: 2.5, strokeLinecap: 'round' }),
      Plot.dot(rows, { title: tip, x: 'value', y: 'y', r: 5, fill: colour, stroke: INK.paper, strokeWidth: 1 }),
      Plot.text(rows, { y: 'y', text: 'name', frameAnchor: 'left', dx: -marginLeft, fontWeight: 600 }),
      Plot.text(rows, {
        y: 'y',
        text: ({ value }) => signed(value).replace(/^-/, '−'),
        frameAnchor: 'right',
        dx: FRAME.marginRight,
      }),
    ],
  });
  const band = margin ? ` The band is the margin, ±${margin}.` : '';
  const dotted = rows.some(({ cautious }) => cautious) ? ' A dotted line is the cautious interval.' : '';
  return markup`<figure class="forest">${drawing}<figcaption>${caption}.${band}${dotted}</figcaption></figure>`;
}
