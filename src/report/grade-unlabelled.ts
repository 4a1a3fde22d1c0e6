import type { TrafficGrade } from '../guards/grading/grade-traffic.ts';
import type { OverrideEstimate } from '../guards/grading/overrides.ts';
import { type Block, list, note, section, table } from './blocks.ts';
import { counted, decimal, NONE, whole } from './figures.ts';
import { share, withInterval } from './grade-figures.ts';
import { clip, oneLine } from './plain-text.ts';

const EXAMPLES_SHOWN = 3;

export function overrideBlocks(estimates: OverrideEstimate[] | null): Block[] {
  if (!estimates) return [];
  const hasRate = estimates.some(({ falsePositiveRate }) => falsePositiveRate !== null);
  return section('False positives, estimated from overrides', [
    table(estimates, {
      guard: ({ name }) => name,
      '>flagged': ({ flagged }) => whole(flagged),
      '>reviewed': ({ reviewed }) => whole(reviewed),
      '>overridden': ({ overridden }) => whole(overridden),
      '>share overridden': ({ overrideRate, intervals }) => withInterval(overrideRate, intervals.overrideRate),
    }),
    table(estimates, {
      guard: ({ name }) => name,
      '>false positives': ({ falsePositives: count, intervals: { falsePositives: ends } }) =>
        ends ? `${decimal(count, 1)} (${ends.map((end) => decimal(end, 1)).join('-')})` : NONE,
      '>rate': ({ falsePositiveRate, intervals }) => withInterval(falsePositiveRate, intervals.falsePositiveRate),
    }),
    note(
      `This takes the reviewed flags as a fair sample of all flags, and says nothing of misses.${hasRate ? '' : ' A rate needs --screened, the number of texts judged.'}`,
    ),
  ]);
}

export function trafficBlocks(traffic: TrafficGrade | null): Block[] {
  if (!traffic) return [];
  const { documents, guards, drift } = traffic;
  const examples = guards.flatMap(({ name, examples: found }) =>
    found
      .slice(0, EXAMPLES_SHOWN)
      .map(({ url, reasons }) => `${name}: ${clip(url, 100)} ${clip(oneLine(reasons.join('; ')), 160)}`),
  );
  const rates = table(guards, {
    guard: ({ name }) => name,
    '>blocked': ({ blocked }) => whole(blocked),
    '>block rate': ({ blockRate, intervals }) => withInterval(blockRate, intervals.blockRate),
    '>only flagged': ({ flagged }) => whole(flagged),
    '>flag rate': ({ flagRate, intervals }) => withInterval(flagRate, intervals.flagRate),
  });
  const blocks = section(`On the recording's ${counted(documents, 'distinct document')}`, [rates, ...list(examples)]);
  if (!drift) return blocks;
  const { labelled, recorded } = drift.medianLength;
  const rows: [string, string][] = [
    [
      'Divergence',
      `${decimal(drift.divergence, 2)} of 1, by word frequency; the labelled set's own halves give ${decimal(drift.withinLabelled, 2)}`,
    ],
    ['Unseen words', `${share(drift.unseenWords)} of the recorded text`],
    ['Median length', `${whole(recorded)} characters, against ${whole(labelled)} in the labelled set`],
  ];
  return [...blocks, ...section('Drift from the labelled set', [{ kind: 'facts', rows }])];
}
