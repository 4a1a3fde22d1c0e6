// `samefacts view` on a small and a large study: from the command to its first screen, and from a click to a transcript.
// Usage: node bench/view.mjs [questions] [rounds]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { withRecording } from '../build/store/recording.js';
import { launchChromium } from '../scripts/chromium.mjs';
import { writeLargeStudy } from './report/large-study.mjs';

const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const SIZES = [20, Number(process.argv[2] ?? 2000)];
const ROUNDS = Number(process.argv[3] ?? 5);
const TRANSCRIPTS = 10;
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** In the page: the milliseconds from following a link until its transcript has been drawn. */
async function openTranscript(question) {
  const drawn = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const [dialog, start] = [document.querySelector('dialog'), performance.now()];
  const filled = new Promise((resolve) => new MutationObserver(resolve).observe(dialog, { childList: true }));
  location.hash = `candidate=terse&question=${question}`;
  await filled;
  await drawn();
  if (!dialog.querySelector('.parting')) throw new Error(`No transcript: ${dialog.textContent}`);
  const took = performance.now() - start;
  location.hash = 'candidate=terse';
  await drawn();
  return took;
}

/** The first transcripts are opened at once, while the audits of a large study still run. */
async function measure(browser, recording, size, awaitsAudits) {
  const tab = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const start = performance.now();
  const command = spawn(process.execPath, [CLI, 'view', recording, '--json'], { stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(command, 'close');
  try {
    const [printed] = await once(command.stdout, 'data');
    await tab.goto(JSON.parse(printed).url);
    await tab.locator('#list a').first().waitFor();
    const firstScreen = performance.now() - start;
    const transcripts = [];
    for (let step = 0; step < TRANSCRIPTS; step++)
      transcripts.push(await tab.evaluate(openTranscript, `q${Math.round(((size - 1) * step) / (TRANSCRIPTS - 1))}`));
    if (awaitsAudits) await tab.locator('#auditing').waitFor({ state: 'detached', timeout: 0 });
    const audited = performance.now() - start;
    return { firstScreen, transcript: median(transcripts), slowest: Math.max(...transcripts), audited };
  } finally {
    command.kill();
    await Promise.all([closed, tab.close()]);
  }
}

const dir = mkdtempSync(join(tmpdir(), 'samefacts-bench-'));
const browser = await launchChromium();
try {
  const studies = SIZES.map((size) => ({ size, path: join(dir, `${size}.db`), rounds: [] }));
  for (const { size, path } of studies) await withRecording(path, 'create', (opened) => writeLargeStudy(opened, size));
  for (let round = 0; round < ROUNDS; round++)
    for (const { size, path, rounds } of studies) rounds.push(await measure(browser, path, size, round === ROUNDS - 1));

  console.log(
    studies.map(({ size, path }) => `${size} questions, ${Math.round(statSync(path).size / 1e6)} MB`).join('; '),
  );
  const rows = [
    ['firstScreen', 'Command to first screen', 3],
    ['transcript', 'A transcript, median of ten', 1.5],
    ['slowest', 'A transcript, slowest of ten', 1.5],
  ];
  for (const [key, title, target] of rows) {
    const [small, large] = studies.map(({ rounds }) => median(rounds.map((round) => round[key])));
    console.log(
      `${title}: ${Math.round(small)} ms and ${Math.round(large)} ms, ${(large / small).toFixed(2)} times (target ${target}).`,
    );
  }
  console.log(
    `The large study's verdicts and audits were in after ${Math.round(studies[1].rounds.at(-1).audited)} ms.`,
  );
} finally {
  await browser.close();
  rmSync(dir, { recursive: true, force: true });
}
