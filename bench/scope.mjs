// Frozen verdicts against live ones: node bench/scope.mjs [--tuning] [--top-up] [--keep FOLDER] [--verbose]
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { compareRuns } from '../build/analysis/compare-runs.js';
import { latestOfEach } from '../build/history/series.js';
import { withRecording } from '../build/store/recording.js';
import { record, replay } from '../dist/index.js';
import { multihop } from './scope/multihop.mjs';
import { simulated } from './scope/simulated.mjs';
import { startStudy } from './scope/study.mjs';

const flag = { type: 'boolean' };
const { values: flags } = parseArgs({
  options: { tuning: flag, 'top-up': flag, verbose: flag, keep: { type: 'string' } },
});
const folder = flags.keep ?? mkdtempSync(join(tmpdir(), 'samefacts-scope-'));
mkdirSync(folder, { recursive: true });

/** Each two ways in both directions: with the same reader, and with another for the candidate. */
function pairsOf({ changes, rewordings, readers: [first, second] }) {
  return [...changes, ...rewordings].flatMap(([a, b]) =>
    [
      [`${a}/${first}`, `${b}/${first}`],
      [`${b}/${first}`, `${a}/${first}`],
      [`${a}/${first}`, `${b}/${second}`],
      [`${b}/${second}`, `${a}/${first}`],
    ].map((names) => ({ names, rewording: /, (\w+)/.exec(b)?.[1] })),
  );
}

/** What `compare` gives, without its audits of the whole recording, which take most of its time. */
const contrastIn = (path, names) =>
  withRecording(path, 'read', (recording) => {
    const newest = latestOfEach(recording);
    const runs = names.map((name) => recording.runs.load(newest.get(name).id));
    const context = { recording, study: runs[0].study, ...recording.questions.read() };
    return compareRuns(runs, context, { baseline: names[0] }).comparisons[0];
  });

async function measure(world) {
  const { scenario, stop } = await startStudy(world);
  const path = (name) => join(folder, `${world.name} ${name.replace('/', ' ')}.db`);
  const pairs = pairsOf(world);
  const all = [...new Set(pairs.flatMap(({ names }) => names))];
  if (!existsSync(path('live'))) await record(scenario(path('live'), all), { configs: all });
  const rows = [];
  for (const baseline of new Set(pairs.map(({ names }) => names[0]))) {
    const own = pairs.filter(({ names }) => names[0] === baseline);
    const names = [baseline, ...own.map((pair) => pair.names[1])];
    if (!existsSync(path(baseline))) {
      await record(scenario(path(baseline), names));
      await replay(scenario(path(baseline), names));
    }
    if (flags['top-up']) {
      copyFileSync(path(baseline), path('topped up'));
      await replay(scenario(path('topped up'), names), { topUp: true });
    }
    for (const pair of own) {
      const [live, frozen] = [await contrastIn(path('live'), pair.names), await contrastIn(path(baseline), pair.names)];
      const toppedUp = flags['top-up'] && (await contrastIn(path('topped up'), pair.names));
      rows.push({ ...pair, world: world.name, live, frozen, toppedUp });
    }
  }
  await stop();
  return rows;
}

const rows = [];
try {
  for (const world of flags.tuning ? [multihop(0), simulated(1)] : [multihop(1), simulated(2), simulated(3)])
    rows.push(...(await measure(world)));
} finally {
  if (!flags.keep) rmSync(folder, { recursive: true });
}

// A baseline whose search found nothing leaves an empty pool, and so an invalid comparison.
const isIssued = (verdict) => verdict !== 'inconclusive' && verdict !== 'invalid';
const SIGN = { better: -1, worse: 1 };
const contradicts = (verdict, live) =>
  isIssued(verdict) && (isIssued(live.verdict) ? verdict !== live.verdict : SIGN[verdict] * live.difference < 0);
/** What the pool's figures alone would say. */
function unguarded({ interval, p, margin }) {
  if (!interval) return 'invalid';
  const [low, high] = interval;
  if (p < 0.05) return high < 0 ? 'better' : 'worse';
  return Math.max(-low, high) <= margin ? 'equivalent' : 'inconclusive';
}

function summary(some) {
  const count = (among, test) => `${among.filter(test).length} of ${among.length}`;
  const rewordings = some.filter(({ rewording }) => rewording);
  return {
    pairs: some.length,
    'contradict live': count(
      some.filter(({ frozen }) => isIssued(frozen.verdict)),
      ({ frozen, live }) => contradicts(frozen.verdict, live),
    ),
    'would, if none were withheld': count(
      some.filter(({ frozen }) => isIssued(unguarded(frozen))),
      ({ frozen, live }) => contradicts(unguarded(frozen), live),
    ),
    'rewordings not withheld': count(rewordings, ({ frozen }) => !frozen.support.doubt),
    'get the live verdict': count(rewordings, ({ frozen, live }) => frozen.verdict === live.verdict),
    'would, with none withheld': count(rewordings, ({ frozen, live }) => unguarded(frozen) === live.verdict),
    ...(flags['top-up'] && {
      'equal live after a top-up': count(
        some,
        ({ toppedUp, live }) => toppedUp.difference === live.difference && toppedUp.scope === 'as-live',
      ),
    }),
  };
}

for (const { names, rewording, live, frozen } of flags.verbose ? rows : []) {
  const shown = ({ verdict, difference, support }) =>
    `${support.doubt ? 'withheld' : verdict} ${difference?.toFixed(3)}`.padEnd(20);
  const mark = contradicts(frozen.verdict, live) ? '!!' : rewording && frozen.verdict !== live.verdict ? ' ?' : '  ';
  console.log(
    mark,
    names.join(' > ').padEnd(64),
    'live',
    shown(live),
    'frozen',
    shown(frozen),
    frozen.support.coverage.candidate.toFixed(2),
  );
}
const summariesBy = (group) =>
  Object.fromEntries(
    [...new Set(rows.map(group))].map((name) => [name, summary(rows.filter((row) => group(row) === name))]),
  );
console.table({
  ...summariesBy(({ world }) => world),
  ...summariesBy(({ rewording }) => rewording ?? 'other searches'),
  all: summary(rows),
});
