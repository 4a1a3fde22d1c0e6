import * as Plot from '@observablehq/plot';
import type { Contrast, QuestionRow } from '../../analysis/comparison.ts';
import type { Report } from '../../analysis/report.ts';
import { groupBy } from '../../scoring/group-by.ts';
import { scoreIn } from '../content/answers.ts';
import { forecastOf, partOf } from '../content/contributions.ts';
import { counted, whole } from '../figures.ts';
import { type Content, Markup, markup } from '../markup.ts';
import { clip, oneLine } from '../plain-text.ts';
import { chart, INK, type Overlay } from './chart.ts';
import { DIAGONAL, PANEL, UNIT_AXIS } from './reliability-plot.ts';

/** Over all the panels. Beyond it a browser slows, and the dots only hide one another. */
const MOST_DOTS = 8000;

interface Point {
  id: string;
  x: number;
  y: number;
  outcome: QuestionRow['outcome'];
  /** Below zero where the candidate did better. */
  part: number;
}

/** Yes-or-no questions are drawn by their probabilities, and a study with any other kind by its scores. */
const byScore = (rows: QuestionRow[]): boolean => rows.some(({ kind }) => kind);

function pointsOf(rows: QuestionRow[], contrast: Contrast): Point[] {
  const isScore = byScore(rows);
  return rows.flatMap((row) => {
    const sides = [forecastOf(row, contrast.baseline), forecastOf(row, contrast.candidate)];
    const [x, y] = sides.map((side) => (isScore ? scoreIn(side) : side?.probability));
    const part = (partOf(row, contrast) ?? 0) * (contrast.higherIsBetter ? -1 : 1);
    return x == null || y == null ? [] : { id: row.question, x, y, outcome: isScore ? 1 : row.outcome, part };
  });
}

/** The same for both sides, so that the diagonal is a tie. */
function scoreAxis(points: Point[]): Plot.ScaleOptions & { domain: number[] } {
  const low = points.reduce((least, { x, y }) => Math.min(least, x, y), 0);
  const high = points.reduce((most, { x, y }) => Math.max(most, x, y), low);
  return { domain: [low, high > low ? high : low + 1], ticks: 5, inset: 8, labelAnchor: 'center', labelArrow: 'none' };
}

function inkOf({ part }: Point): string {
  if (part === 0) return INK.quiet;
  return part < 0 ? INK.good : INK.bad;
}

/** A path for each way of drawing a dot. The page's script finds a question by its place in `data-dots`. */
function dots(points: Point[]): Overlay {
  const r = points.length > 400 ? 1.8 : 3.2;
  const cross = `m-${r},-${r}l${2 * r},${2 * r}m0,-${2 * r}l-${2 * r},${2 * r}`;
  const circle = `m-${r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 -${2 * r},0`;
  const paintOf = (point: Point): string =>
    point.outcome === 1 ? `fill="${inkOf(point)}"` : `fill="none" stroke="${inkOf(point)}"`;
  return (x, y) => {
    const paths = [...groupBy(points, paintOf)].map(([paint, alike]) => {
      const shapes = alike.map((dot) => `M${x(dot.x)},${y(dot.y)}${dot.outcome === null ? cross : circle}`);
      return markup`<path ${new Markup(paint)} opacity="0.8" stroke-width="1.3" d="${shapes.join('')}"/>`;
    });
    const places = JSON.stringify(points.map((dot) => [dot.id, x(dot.x), y(dot.y)]));
    return markup`<g class="questions" data-dots="${places}">${paths}<circle r="${r + 2}" fill="none" stroke-width="2"/></g>`;
  };
}

function panel(rows: QuestionRow[], contrast: Contrast, stride: number): Markup {
  const { baseline, candidate } = contrast;
  const points = pointsOf(rows, contrast);
  const [better, worse] = [points.filter(({ part }) => part < 0).length, points.filter(({ part }) => part > 0).length];
  const tally =
    better + worse > 0 ? `${whole(better)} better, ${whole(worse)} worse` : counted(points.length, 'question');
  const drawn = points.filter((_, index) => index % stride === 0);
  const axis = byScore(rows) ? scoreAxis(points) : UNIT_AXIS;
  const drawing = chart(
    `${byScore(rows) ? 'Scores' : 'Forecasts'} of ${candidate} against those of ${baseline}: ${tally}. The list of questions has each pair.`,
    {
      ...PANEL,
      height: 288,
      marginTop: 8,
      marginBottom: 38,
      x: { ...axis, label: clip(oneLine(baseline), 30) },
      y: { ...axis, label: clip(oneLine(candidate), 30) },
      marks: [Plot.frame({ stroke: INK.guide }), DIAGONAL(axis.domain)],
    },
    dots(drawn),
  );
  return markup`<figure data-candidate="${candidate}"><figcaption><b>${candidate}</b> <span>${tally}</span></figcaption>${drawing}</figure>`;
}

/** Each candidate's forecast against the baseline's, a dot to a question. An invalid comparison gets no panel. */
export function pairedPanels({ rows, comparisons }: Report): Content {
  // Scores of 0 or 1 would all lie on four points.
  const isSpread = (contrast: Contrast): boolean =>
    !byScore(rows) || pointsOf(rows, contrast).some(({ x, y }) => [x, y].some((score) => score !== 0 && score !== 1));
  const valid = comparisons.filter((contrast) => contrast.verdict !== 'invalid' && isSpread(contrast));
  if (valid.length === 0) return null;
  const stride = Math.ceil((rows.length * valid.length) / MOST_DOTS);
  const colours = markup`the candidate did <span class="key good">better</span> or <span class="key bad">worse</span>.`;
  const key = byScore(rows)
    ? markup`Each dot is a question's pair of scores; ${colours}`
    : markup`Each mark is a question's pair of forecasts.
${rows.some(({ outcome }) => outcome !== null) && markup`Filled dots came true and hollow ones did not; ${colours}`}
${rows.some(({ outcome }) => outcome === null) && 'Crosses have no outcome yet.'}`;
  return markup`<div class="panels">${valid.map((contrast) => panel(rows, contrast, stride))}</div>
<p class="caption">${key}
${stride > 1 && `To keep the page quick, one question in ${stride} is drawn.`}</p>`;
}
