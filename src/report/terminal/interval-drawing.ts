import type { Block } from '../blocks.ts';
import { axisEnds, type Estimate } from '../content/differences.ts';
import { signed } from '../figures.ts';
import { clip, oneLine } from '../plain-text.ts';
import { pad, widest } from './columns.ts';

const FIGURE_WIDTH = 8;

/** Each estimate and its interval on one axis, which is centred on zero and marks the margin on both sides. */
export function drawIntervals(estimates: Estimate[], margin: number, width: number): Block[] {
  if (estimates.length === 0) return [];
  const labels = estimates.map(({ label }) => clip(oneLine(label), Math.floor(width / 4)));
  const labelWidth = widest(labels) + 2;
  const half = Math.max(3, Math.floor((width - labelWidth - FIGURE_WIDTH - 2) / 2));
  const reach = Math.max(
    margin * 1.2,
    ...estimates.flatMap(({ value, interval }) => [value, ...(interval ?? [])]).map(Math.abs),
  );
  // Only zero itself is drawn on the zero line, so an interval that excludes it is seen to.
  const column = (value: number): number =>
    half + Math.sign(value) * Math.max(1, Math.round((Math.abs(value) / (reach || 1)) * half));

  const rows = estimates.map(({ value, interval }, index) => {
    const cells = Array<string>(2 * half + 1).fill(' ');
    for (const edge of [-margin, margin]) cells[column(edge)] = ':';
    if (interval) {
      const [low, high] = [column(interval[0]), column(interval[1])];
      cells.fill('─', low, high + 1);
      [cells[low], cells[high]] = ['├', '┤'];
    }
    cells[half] = cells[half] === '─' ? '┼' : '│';
    cells[column(value)] = '●';
    return `${pad(labels[index] ?? '', labelWidth)}${cells.join('')} ${pad(signed(value), FIGURE_WIDTH, 'right')}`;
  });
  const [left, right] = axisEnds(estimates);
  const axis = `${pad(`← ${left} `, labelWidth + half, 'right')}0 ${right} →`;
  const key = `(: margin ${margin})`;
  return [
    {
      kind: 'drawing',
      lines: [...rows, axis.length + key.length < width ? axis + key.padStart(width - axis.length) : axis],
    },
  ];
}
