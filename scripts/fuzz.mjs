// Feeds spoiled input to each parser for a set time. A parser may accept it or refuse it with one of our own errors;
// anything else that it throws, or a stall, is a fault, and the input is kept in .cache/fuzz/.
//   node scripts/fuzz.mjs [--seconds 120] [--cases n] [--seed 1] [--only target] [--stall cpu-seconds]
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { SamefactsError } from '../build/domain/errors.js';
import { chanceFor } from '../build/simulation/chance.js';
import { mutate } from './fuzz/mutate.mjs';
import { TARGETS } from './fuzz/targets.mjs';

const option = (value) => ({ type: 'string', default: value });
const { seconds, cases, seed, only, stall } = parseArgs({
  options: {
    seconds: option('120'),
    cases: option('Infinity'),
    seed: option('1'),
    only: option(''),
    stall: option('0.5'),
  },
}).values;
const KEPT = '.cache/fuzz';
const targets = Object.entries(TARGETS).filter(([name]) => name.includes(only));
const folder = mkdtempSync(join(tmpdir(), 'samefacts-fuzz-'));
const cpuSeconds = () => process.cpuUsage().user / 1e6;

async function faultOf(run, bytes) {
  const file = () => {
    writeFileSync(join(folder, 'input'), bytes);
    return join(folder, 'input');
  };
  const start = cpuSeconds();
  try {
    await run(bytes, file);
  } catch (error) {
    if (!(error instanceof SamefactsError))
      return `${error.name} ${/at .*dist\/.*/.exec(error.stack)?.[0] ?? error.message}`;
  }
  return cpuSeconds() - start > Number(stall) ? `stalled on ${bytes.length} bytes` : undefined;
}

const faults = new Set();
const end = Date.now() + Number(seconds) * 1000;
let count = 0;
for (; count < Number(cases) && Date.now() < end; count++) {
  const [name, { samples, run }] = targets[count % targets.length];
  const chance = chanceFor(seed, count);
  const bytes = mutate(chance.pick(samples), chance);
  const fault = await faultOf(run, bytes);
  if (!fault || faults.has(`${name}: ${fault}`)) continue;
  faults.add(`${name}: ${fault}`);
  mkdirSync(KEPT, { recursive: true });
  writeFileSync(`${KEPT}/${seed}-${count}`, bytes);
  console.log(`${name}: ${fault} (${KEPT}/${seed}-${count})`);
}
rmSync(folder, { recursive: true });
console.log(`${count} inputs to ${targets.length} parsers: ${faults.size} faults`);
process.exitCode = faults.size > 0 ? 1 : 0;
