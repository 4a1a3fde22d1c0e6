// Changes one seeded byte of a recording at a time. Either `verify` reports it, or no command prints anything new.
//   node scripts/change-bytes.mjs [--changes 1000] [--seed 1] [--within bytes]
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createProgram } from '../build/cli/program.js';
import { SamefactsError } from '../build/domain/errors.js';
import { chanceFor } from '../build/simulation/chance.js';
import { sampleScenarioFile } from './sample-study/scenario.mjs';

const option = (value) => ({ type: 'string', default: value });
const { changes, seed, within } = parseArgs({
  options: { changes: option('1000'), seed: option('1'), within: option('Infinity') },
}).values;
const original = readFileSync(new URL('../test/fixtures/format-1.db', import.meta.url));
const started = new Date().toISOString();

/** The real command, in this process: a thousand times a dozen fresh ones would take hours. */
async function run(line) {
  const program = createProgram({ description: '', version: '0' });
  const writes = [process.stdout.write, process.stderr.write];
  let printed = '';
  process.stdout.write = process.stderr.write = (chunk, ...rest) => {
    printed += chunk;
    rest.find((argument) => typeof argument === 'function')?.();
    return true;
  };
  process.exitCode = 0;
  try {
    await program.parseAsync(line.split(' '), { from: 'user' });
  } catch (error) {
    printed += error.message;
    process.exitCode = error instanceof SamefactsError ? error.exitCode : 1;
  } finally {
    [process.stdout.write, process.stderr.write] = writes;
  }
  const timeless = printed.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => (time >= started ? 'now' : time));
  return { line, code: process.exitCode, printed: timeless };
}

const COMMANDS = [
  ...['verify sample.db', 'runs sample.db', 'compare sample.db', 'show sample.db', 'show sample.db --flagged'],
  ...['show sample.db --search odds', 'show sample.db --question q0', 'show sample.db --question q2'],
  ...[1, 12, 20, 28].map((trial) => `show sample.db --trial ${trial}`),
  ...['check scenario.mjs', 'replay scenario.mjs --offline'],
].map((line) => `${line} --json`);

async function everythingPrinted() {
  const results = [];
  for (const line of ['export sample.db --model-calls', ...COMMANDS]) results.push(await run(line));
  return results;
}

function lay(bytes) {
  for (const name of readdirSync('.')) if (name.startsWith('sample.db')) rmSync(name);
  writeFileSync('sample.db', bytes);
}

const folder = mkdtempSync(join(tmpdir(), 'samefacts-bytes-'));
process.chdir(folder);
process.setMaxListeners(0);
for (const stream of [process.stdout, process.stderr]) stream.setMaxListeners(0);
try {
  writeFileSync('scenario.mjs', sampleScenarioFile({ recording: 'sample.db' }));
  lay(original);
  const expected = await everythingPrinted();
  const broken = expected.find(({ code }) => code !== 0);
  if (broken) throw new Error(`"${broken.line}" fails on the intact recording: ${broken.printed.slice(0, 2000)}`);
  const tally = { damaged: 0, refused: 0, harmless: 0, unseen: 0 };
  for (let draw = 0; draw < Number(changes); draw++) {
    const chance = chanceFor(seed, draw);
    const at = Math.floor(chance.uniform() * Math.min(original.length, Number(within)));
    const changed = Buffer.from(original);
    changed[at] ^= 1 + Math.floor(chance.uniform() * 255);
    lay(changed);
    const verdict = await run('verify sample.db');
    const differs = (result, index) => result.code !== 0 || result.printed !== expected[index].printed;
    const fault = verdict.code === 0 ? (await everythingPrinted()).find(differs) : verdict.code === 1 && verdict;
    if (fault)
      console.log(`byte ${at} as ${changed[at]}: "${fault.line}" gave ${fault.code}: ${fault.printed.slice(0, 200)}`);
    tally[fault ? 'unseen' : { 0: 'harmless', 2: 'refused', 3: 'damaged' }[verdict.code]]++;
  }
  console.log(`${changes} changes to ${original.length} bytes: ${tally.unseen} changed a result unreported`);
  console.log(
    `${tally.damaged} reported as damage, ${tally.refused} refused as another format, ${tally.harmless} harmless`,
  );
  process.exitCode = tally.unseen > 0 ? 1 : 0;
} catch (error) {
  // The commands have left their own handler for uncaught errors in place.
  console.error(error);
  process.exitCode = 1;
} finally {
  process.chdir(tmpdir());
  rmSync(folder, { recursive: true });
}
