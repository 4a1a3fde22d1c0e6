// How often a late top-up of an equally good candidate is called better: node bench/late-top-up.mjs [worlds]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mock } from 'node:test';
import { record, replay } from '../dist/index.js';
import { simulated } from './scope/simulated.mjs';
import { startStudy } from './scope/study.mjs';

const worlds = Number(process.argv[2] ?? 20);
const NAMES = ['two topics/careful', 'two topics, paraphrased/careful'];
const ASKED_AT = Date.UTC(2026, 0, 5);
const DAY = 86_400_000;

async function topUpLate(seed, days, undated, recording) {
  const world = simulated(seed, 60);
  const { scenario, stop } = await startStudy(world, { undated });
  mock.timers.enable({ apis: ['Date'], now: ASKED_AT });
  await record(scenario(recording, NAMES));
  world.day = days;
  mock.timers.setTime(ASKED_AT + days * DAY);
  const { comparisons } = await replay(scenario(recording, NAMES), { topUp: true });
  mock.timers.reset();
  await stop();
  rmSync(recording);
  return comparisons[0];
}

const folder = mkdtempSync(join(tmpdir(), 'samefacts-late-'));
const rows = {};
try {
  // From day 55 the web reports the outcomes.
  for (const [days, undated] of [21, 60].flatMap((days) => [
    [days, false],
    [days, true],
  ])) {
    const contrasts = [];
    for (let seed = 1; seed <= worlds; seed++)
      contrasts.push(await topUpLate(seed, days, undated, join(folder, 'study.db')));
    const count = (test) => contrasts.filter(test).length;
    rows[`${days} days, ${undated ? 'undated' : 'dated'}`] = {
      better: count(({ verdict }) => verdict === 'better'),
      worse: count(({ verdict }) => verdict === 'worse'),
      'as-live': count(({ scope }) => scope === 'as-live'),
      'better by the figures alone': count(({ interval }) => interval[1] < 0),
    };
  }
} finally {
  rmSync(folder, { recursive: true });
}
console.log(`${worlds} simulated worlds of 60 questions`);
console.table(rows);
