import * as Plot from '@observablehq/plot';
import type { Contrast, QuestionRow } from '../../analysis/comparison.ts';
import type { Report } from '../../analysis/report.ts';
import { forecastOf, partOf } from '../content/contributions.ts';
import { counted, whole } from '../figures.ts';
import { type Content, type Markup, markup } from '../markup.ts';
import { clip, oneLine } from '../plain-text.ts';
import { chart, INK } from './chart.ts';
import { DIAGONAL, PANEL, UNIT_AXIS } from './reliability-plot.ts';

/** Over all the panels. Beyond it a browser slows, and the dots only hide one another. */
const MOST_DOTS = 8000;

interface Point {
  id: string;
  x: number;
  y: number;
  outcome: 0 | 1 | null;
  part: number;
}

function pointsOf(rows: QuestionRow[], contrast: Contrast): Point[] {
  return rows.flatMap((row) => {
    const [x, y] = [forecastOf(row, contrast.baseline)?.probability, forecastOf(row, contrast.candidate)?.probability];
    return x == null || y == null
      ? []
      : { id: row.question, x, y, outcome: row.outcome, part: partOf(row, contrast) ?? 0 };
  });
}

function panel(rows: QuestionRow[], contrast: Contrast, stride: number): Markup {
  const { baseline, candidate } = contrast;
  const points = pointsOf(rows, contrast);
  const [better, worse] = [points.filter(({ part }) => part < 0).length, points.filter(({ part }) => part > 0).length];
  const tally =
    better + worse > 0 ? `${whole(better)} better, ${whole(worse)} worse` : counted(points.length, 'question');
  const drawn = points.filter((_, index) => index % stride === 0);
  const colour = ({ part }: Point): string => (part === 0 ? INK.quiet : part < 0 ? INK.good : INK.bad);
  const dots = (outcome: Point['outcome'], style: Plot.DotOptions): Plot.Markish =>
    Plot.dot(
      drawn.filter((point) => point.outcome === outcome),
      {
        ...{ x: 'x', y: 'y', r: drawn.length > 400 ? 1.8 : 3.2, opacity: 0.8, strokeWidth: 1.3 },
        // The page's script reads the question's id from here.
        ariaLabel: ({ id }) => encodeURIComponent(id.replace(/\p{Cs}/gu, '')),
        className: 'questions',
        ...style,
      },
    );
  const drawing = chart(
    `Forecasts of ${candidate} against those of ${baseline}: ${tally}. The list of questions has each pair.`,
    {
      ...PANEL,
      height: 288,
      marginTop: 8,
      marginBottom: 38,
      x: { ...UNIT_AXIS, label: clip(oneLine(baseline), 30) },
      y: { ...UNIT_AXIS, label: clip(oneLine(candidate), 30) },
      color: { type: 'identity' },
      marks: [
        Plot.frame({ stroke: INK.guide }),
        DIAGONAL(),
        dots(null, { symbol: 'times', stroke: INK.quiet }),
        dots(0, { stroke: colour, fill: 'transparent' }),
        dots(1, { fill: colour }),
      ],
    },
  );
  return markup`<figure data-candidate="${candidate}"><figcaption><b>${candidate}</b> <span>${tally}</span></figcaption>${drawing}</figure>`;
}

/** Each candidate's forecast against the baseline's, a dot to a question. An invalid comparison gets no panel. */
export function pairedPanels({ rows, comparisons }: Report): Content {
  const valid = comparisons.filter(({ verdict }) => verdict !== 'invalid');
  if (valid.length === 0) return null;
  const stride = Math.ceil((rows.length * valid.length) / MOST_DOTS);
  const resolved = rows.some(({ outcome }) => outcome !== null);
  return markup`<div class="panels">${valid.map((contrast) => panel(rows, contrast, stride))}</div>
<p class="caption">Each mark is a question's pair of forecasts.
${resolved && markup`Filled dots came true and hollow ones did not; the candidate did <span class="key good">better</span> or <span class="key bad">worse</span>.`}
${rows.some(({ outcome }) => outcome === null) && 'Crosses have no outcome yet.'}
${stride > 1 && `To keep the page quick, one question in ${stride} is drawn.`}</p>`;
}
