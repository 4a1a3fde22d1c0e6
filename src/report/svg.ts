import { parseHTML } from 'linkedom';
import type { Report } from '../analysis/report.ts';
import { InputError } from '../domain/errors.ts';
import { groupBy } from '../scoring/group-by.ts';
import { renderHtml } from './html.ts';
import { markup } from './markup.ts';
import { oneLine } from './plain-text.ts';

export interface PlotFile {
  /** Unique within the report, and safe as a file's name. */
  name: string;
  svg: string;
}

/** Room for the labels that the page lets overflow, and for a line of text above. */
const PADDING = 12;
const LINE = 16;

/** The light theme's values, since few programs that read SVG know CSS variables. */
function withPlainColours(svg: string, page: string): string {
  const colourOf = (name: string): string => new RegExp(`${name}: light-dark\\((#\\w+)`).exec(page)?.[1] ?? '#000';
  return svg.replace(/ (fill|stroke|color)="var\((--[\w-]+)\)"/g, (_, key, name) => ` ${key}="${colourOf(name)}"`);
}

/** What we use of the DOM. A text node has no `attributes`. */
interface Element {
  localName: string;
  textContent: string | null;
  attributes?: Iterable<{ name: string; value: string }>;
  childNodes: Iterable<Element>;
  getAttribute(name: string): string | null;
  querySelector(selector: string): Element | null;
}

/** As XML, which unlike HTML has no tolerance for a bare ampersand or a control character. */
function xmlOf(node: Element): string {
  if (!node.attributes) return markup`${oneLine(node.textContent ?? '')}`.text;
  const attributes = [...node.attributes].map(({ name, value }) => ` ${name}="${markup`${oneLine(value)}`.text}"`);
  return `<${node.localName}${attributes.join('')}>${[...node.childNodes].map(xmlOf).join('')}</${node.localName}>`;
}

/** The plots of one figure are stacked, as they share an axis. */
function standalone(plots: Element[], heading: string): string {
  let [width, height] = [0, PADDING + (heading ? LINE : 0)];
  const groups = plots.map((plot) => {
    const drawing = plot.querySelector('svg') as Element;
    const top = height;
    width = Math.max(width, Number(drawing.getAttribute('width')) + 2 * PADDING);
    height += Number(drawing.getAttribute('height'));
    const marks = [...drawing.childNodes].map(xmlOf).join('');
    return `<g transform="translate(${PADDING},${top})" text-anchor="middle">${marks}</g>\n`;
  });
  height += PADDING;
  const opening = markup`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="11" color="var(--ink)" fill="var(--ink)">
<title>${oneLine(plots.map((plot) => plot.getAttribute('aria-label')).join(' '))}</title>
<rect width="${width}" height="${height}" fill="var(--paper)"/>
<text x="${PADDING}" y="${LINE}" font-weight="bold">${heading}</text>`;
  return `${opening.text}\n${groups.join('')}</svg>\n`;
}

const slug = (text: string): string =>
  text
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '')
    .slice(0, 80)
    .toLowerCase();

/** Every plot of the HTML page, in its order, as a file that stands alone. */
export function plotFiles(report: Report): PlotFile[] {
  const page = renderHtml(report, null);
  const { document } = parseHTML(page);
  const taken = new Set<string>();
  const figures = groupBy([...document.querySelectorAll('.chart')], (plot) => plot.closest('figure') ?? plot);
  return [...figures].map(([figure, plots]) => {
    const parts = [figure.querySelector('figcaption b')?.textContent, figure.getAttribute('data-plot')];
    const subject = oneLine(parts.filter(Boolean).join(': '));
    const stem = slug(`${figure.closest('section')?.id} ${subject}`);
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem}-${count}`;
    taken.add(name);
    const caption = oneLine(figure.querySelector('figcaption')?.textContent ?? '').split('. ')[0];
    const heading = [subject || caption, report.simulated && '(simulated)'].filter(Boolean).join(' ');
    return { name: `${name}.svg`, svg: withPlainColours(standalone(plots, heading), page) };
  });
}

/** The plot that a result leads with: the differences and their intervals. */
export function renderSvg(report: Report): string {
  const [first] = plotFiles(report);
  if (!first) throw new InputError('This result has nothing to plot.');
  return first.svg;
}
