import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import type { Tone } from '../blocks.ts';
import { type Content, Markup, markup } from '../markup.ts';

/** The page's own colours, which follow its theme. Blue and orange stay apart in every kind of colour blindness. */
export const INK = {
  good: 'var(--better)',
  bad: 'var(--worse)',
  neutral: 'var(--ink)',
  warning: 'var(--warning)',
  quiet: 'var(--muted)',
  guide: 'var(--guide)',
  band: 'var(--band)',
  paper: 'var(--paper)',
  accent: 'var(--accent)',
} as const satisfies Record<Tone, string> & Record<string, string>;

/** A hundredth of a pixel is precision enough, and keeps a large plot small. */
const GEOMETRY = / (c?[xy][12]?|d|transform|width|height)="[^"<>]+"/g;

/** Draws over a plot, given where a value falls on each axis. For thousands of marks, which Plot is slow to make. */
export type Overlay = (x: (value: number) => number, y: (value: number) => number) => Content;

/** A plot as inline SVG. `description` is all that a screen reader gets of it, so it should state the result. */
export function chart(description: string, options: Plot.PlotOptions, overlay?: Overlay): Markup {
  const { document } = parseHTML('<!doctype html><html></html>');
  const svg = Plot.plot({ ...options, document, figure: false, className: 'plot' });
  // The page's style sheet covers every plot, in both themes.
  svg.querySelector('style')?.remove();
  svg.setAttribute('aria-hidden', 'true');
  const drawing = String(svg).replace(GEOMETRY, (attribute) => attribute.replace(/(\.\d{2})\d+/g, '$1'));
  const placeOn = (axis: 'x' | 'y'): Parameters<Overlay>[0] => {
    const scale = svg.scale(axis);
    return (value) => Math.round(10 * scale?.apply(value)) / 10;
  };
  const end = drawing.lastIndexOf('</svg>');
  const whole = [
    new Markup(drawing.slice(0, end)),
    overlay?.(placeOn('x'), placeOn('y')),
    new Markup(drawing.slice(end)),
  ];
  return markup`<div class="chart" role="img" aria-label="${description}">${whole}</div>`;
}
