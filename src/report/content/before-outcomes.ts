import type { Report } from '../../analysis/report.ts';
import { metricFacts } from '../../kinds/metrics.ts';
import { type Block, note, section, table } from '../blocks.ts';
import { counted, decimal, range, whole } from '../figures.ts';
import { clip, oneLine } from '../plain-text.ts';

/** Beyond this, only the pairs with the baseline or the reference are listed. */
const MOST_PAIRS = 10;

/** How the forecasts of open questions differ, with the `most` widest disagreements. */
export function beforeOutcomes({ beforeOutcomes: found, baseline, metric }: Report, most: number): Block[] {
  if (!found || found.pairs.length === 0) return [];
  const { pairs, reference, questions } = found;
  const shown = pairs.filter(
    ({ against }) => pairs.length <= MOST_PAIRS || against === baseline || against === reference,
  );
  const widest = found.disagreements.slice(0, most);
  const names = [...new Set(widest.flatMap(({ forecasts }) => forecasts.map(({ of }) => of)))];
  const answerOf = (name: string) => (row: (typeof widest)[number]) =>
    clip(row.forecasts.find(({ of }) => of === name)?.answer ?? '-', 30);
  return section(`Before outcomes: ${counted(questions, 'open question')} (not a verdict)`, [
    table(shown, {
      config: ({ config }) => config,
      against: ({ against }) => against,
      '>n': (pair) => whole(pair.questions),
      '>apart': ({ distance }) => decimal(distance, 3),
      [`>${metricFacts(metric).short} difference can end at`]: ({ reach }) => range(reach),
    }),
    note(
      'Apart is the mean gap in probability. The range is over every way that the open questions could resolve, with the resolved ones as they are.',
    ),
    ...(widest.length === 0
      ? []
      : [
          table(widest, {
            'furthest apart on': ({ question, text }) => clip(oneLine(`${question} ${text}`), 44),
            ...Object.fromEntries(names.map((name) => [`>${name}`, answerOf(name)])),
          }),
        ]),
  ]);
}
