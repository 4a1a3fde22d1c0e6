import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import type { Tone } from '../blocks.ts';
import { Markup, markup } from '../markup.ts';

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

/** A plot as inline SVG. `description` is all that a screen reader gets of it, so it should state the result. */
export function chart(description: string, options: Plot.PlotOptions): Markup {
  const { document } = parseHTML('<!doctype html><html></html>');
  const svg = Plot.plot({ ...options, document, figure: false, className: 'plot' });
  // The page's style sheet covers every plot, in both themes.
  svg.querySelector('style')?.remove();
  svg.setAttribute('aria-hidden', 'true');
  const drawing = String(svg).replace(GEOMETRY, (attribute) => attribute.replace(/(\.\d{2})\d+/g, '$1'));
  return markup`<div class="chart" role="img" aria-label="${description}">${new Markup(drawing)}</div>`;
}
