import * as Plot from '@observablehq/plot';
import type { Contrast } from '../../analysis/comparison.ts';
import type { Report } from '../../analysis/report.ts';
import { metricFacts } from '../../kinds/metrics.ts';
import { VERDICT_TONES } from '../content/verdicts.ts';
import { counted, range, signed } from '../figures.ts';
import { type Content, markup } from '../markup.ts';
import { chart, INK } from './chart.ts';

/** The first intervals are huge, so the axis reaches only this many times as far as the last. */
const REACH = 3;

function panel({ candidate, baseline, sequence = [], margin, metric, verdict, higherIsBetter }: Contrast): Content {
  const last = sequence.at(-1);
  if (!last || sequence.length < 2) return null;
  const points = sequence.map(({ day, questions, difference, interval }) => ({
    x: day === null ? questions : new Date(day),
    difference,
    interval,
    tip: `${day === null ? '' : `${day.slice(0, 10)}, `}${counted(questions, 'question')}: ${signed(difference)} (${interval ? range(interval) : 'no interval yet'})`,
  }));
  const half = last.interval
    ? last.interval[1] - last.difference
    : Math.max(...points.map((point) => Math.abs(point.difference)));
  const reach = Math.max(REACH * half, 1.5 * margin) || 0.01;
  const domain = [Math.min(last.difference - reach, -reach / 3), Math.max(last.difference + reach, reach / 3)];
  const within = (value: number): number => Math.min(Math.max(value, domain[0] as number), domain[1] as number);
  const colour = INK[VERDICT_TONES[verdict]];
  const [above, below] = higherIsBetter ? (['good', 'bad'] as const) : (['bad', 'good'] as const);
  const side = (tone: 'good' | 'bad', frameAnchor: 'top-right' | 'bottom-right', dy: number): Plot.Markish =>
    Plot.text([tone === 'good' ? 'better' : 'worse'], { frameAnchor, dx: -6, dy, fill: INK[tone] });
  const now = `${signed(last.difference)} (${last.interval ? range(last.interval) : 'no interval yet'})`;
  const drawing = chart(
    `${candidate} minus ${baseline} as questions resolved: now ${now} on ${counted(last.questions, 'question')}.`,
    {
      ...{ width: 480, height: 260, marginLeft: 58, marginRight: 14, marginTop: 10, marginBottom: 44 },
      x: {
        label: last.day === null ? 'Questions resolved' : null,
        labelAnchor: 'center',
        labelArrow: 'none',
        ticks: 5,
      },
      y: {
        domain,
        ticks: 5,
        label: `${metricFacts(metric).short} difference`,
        labelAnchor: 'center',
        labelArrow: 'none',
      },
      marks: [
        Plot.rect([0], { y1: -margin, y2: margin, fill: INK.band }),
        Plot.areaY(points, {
          x: 'x',
          y1: ({ interval }) => within(interval?.[0] ?? -Infinity),
          y2: ({ interval }) => within(interval?.[1] ?? Infinity),
          fill: colour,
          fillOpacity: 0.16,
        }),
        Plot.ruleY([0], { stroke: INK.quiet }),
        Plot.line(points, { x: 'x', y: ({ difference }) => within(difference), stroke: colour, strokeWidth: 2 }),
        Plot.frame({ stroke: INK.guide }),
        Plot.ruleX(points, { x: 'x', title: 'tip', strokeOpacity: 0, strokeWidth: 12 }),
        side(above, 'top-right', 6),
        side(below, 'bottom-right', -6),
      ],
    },
  );
  return markup`<figure><figcaption><b>${candidate}</b> <span>${now}</span></figcaption>${drawing}</figure>`;
}

/** Each candidate's confidence sequence, in the order in which questions resolved. */
export function sequencePanels({ comparisons }: Report): Content[] {
  const panels = comparisons.map(panel).filter(Boolean);
  if (panels.length === 0) return [];
  return [
    markup`<div class="beside">${panels}</div><p class="caption">The difference from the baseline, in its 95% confidence sequence, which holds at every look at once. Early values run off the plot. The band around zero is the margin.</p>`,
  ];
}
