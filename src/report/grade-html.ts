import * as Plot from '@observablehq/plot';
import type { GuardGrade } from '../guards/grading/grade-guard.ts';
import type { Grade } from '../guards/grading/grade-result.ts';
import { list } from './blocks.ts';
import { gradeParts } from './grade-blocks.ts';
import { share } from './grade-figures.ts';
import { htmlBlocks } from './html/blocks.ts';
import { chart, INK } from './html/chart.ts';
import { htmlPage } from './html/page.ts';
import { PANEL, UNIT_AXIS } from './html/reliability-plot.ts';
import { type Content, type Markup, markup } from './markup.ts';

function sweepPlot({ name, sweep, thresholds, recall, falsePositiveRate }: GuardGrade): Markup {
  // A point holds from the score below it up to its own; above the last, nothing is flagged.
  const steps = (rate: 'recall' | 'falsePositiveRate'): number[][] => {
    const points = sweep.flatMap((point) => (point[rate] === null ? [] : [[point.threshold, point[rate]]]));
    const [first, last] = [points[0], points.at(-1)];
    return first && last ? [[0, first[1] ?? 0], ...points, ...(last[0] === 1 ? [] : [[1, 0]])] : [];
  };
  const line = { curve: 'step-before', strokeWidth: 2 } as const;
  const description = `Threshold sweep of ${name}. At ${thresholds.flag}, recall is ${share(recall)} and false positives are ${share(falsePositiveRate)}.`;
  const plot = chart(description, {
    ...PANEL,
    height: 260,
    marginTop: 10,
    marginBottom: 38,
    x: { ...UNIT_AXIS, label: 'Flag from this score' },
    y: { ...UNIT_AXIS, label: 'Share flagged' },
    marks: [
      Plot.frame({ stroke: INK.guide }),
      Plot.ruleX([thresholds.flag], { stroke: INK.quiet, strokeDasharray: '2 3' }),
      Plot.line(steps('recall'), { ...line, stroke: INK.good }),
      Plot.line(steps('falsePositiveRate'), { ...line, stroke: INK.bad, strokeDasharray: '6 3' }),
    ],
  });
  return markup`<figure><figcaption><b>${name}</b></figcaption>${plot}</figure>`;
}

function sweepPanels({ guards }: Grade): Content {
  const key =
    "The solid line is recall, and the dashed line the false-positive rate. The dotted rule is the guard's own threshold.";
  return guards.length > 0 && markup`<div class="panels">${guards.map(sweepPlot)}</div><p class="caption">${key}</p>`;
}

export function renderGradeHtml(grade: Grade): string {
  const before: Record<string, Content> = {
    grades: htmlBlocks(list(grade.warnings, 'warning')),
    thresholds: sweepPanels(grade),
  };
  const sections = gradeParts(grade, { brief: false }).map(({ id, title, blocks }) => ({
    id,
    title,
    body: [before[id], ...htmlBlocks(blocks)],
  }));
  return htmlPage({ title: 'Guards, graded', subject: grade.table ?? 'guards', sections });
}
