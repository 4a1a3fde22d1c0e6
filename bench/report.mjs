// The HTML report of a large study: time to render, size, and time until a browser can use it.
// Usage: node bench/report.mjs [questions]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { withRecording } from '../build/store/recording.js';
import { chromiumPath, launchChromium } from '../scripts/chromium.mjs';
import { writeLargeStudy } from './report/large-study.mjs';

const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const REPORT_CPU = `data:text/javascript,process.on('exit',()=>{const{user,system}=process.cpuUsage();console.log((user+system)/1e6)})`;
const questions = Number(process.argv[2] ?? 2000);
const dir = mkdtempSync(join(tmpdir(), 'samefacts-bench-'));
const [recording, page] = [join(dir, 'large.db'), join(dir, 'report.html')];
const megabytes = (path) => `${(statSync(path).size / 1e6).toFixed(1)} MB`;

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { result, seconds: `${((performance.now() - start) / 1000).toFixed(2)} s` };
}

async function browse() {
  const browser = await launchChromium();
  try {
    const tab = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    const devtools = await tab.context().newCDPSession(tab);
    await devtools.send('Performance.enable');
    const load = await timed(async () => {
      await tab.goto(pathToFileURL(page).href);
      await tab.locator('#list a').first().waitFor();
    });
    const { metrics } = await devtools.send('Performance.getMetrics');
    const cpu = metrics.find(({ name }) => name === 'ProcessTime').value.toFixed(2);
    const open = await timed(async () => {
      await tab.locator('#list a').first().click();
      await tab.locator('dialog .document').first().waitFor({ state: 'attached' });
    });
    console.log(
      `Usable after ${load.seconds}, ${cpu} s of the tab's CPU (target 2 s); the first question opens in ${open.seconds}.`,
    );
    for (const notice of await tab.locator('#cut').allTextContents()) console.log(`The page says: ${notice}`);
  } finally {
    await browser.close();
  }
}

try {
  await withRecording(recording, 'create', (opened) => writeLargeStudy(opened, questions));
  console.log(`${questions} questions by 4 configurations of 3 members, in a recording of ${megabytes(recording)}.`);
  const command = ['--import', REPORT_CPU, CLI, 'compare', recording, '--output', page];
  const { result, seconds } = await timed(() =>
    execFileSync(process.execPath, command, { encoding: 'utf8', stdio: 'pipe' }),
  );
  const cpu = Number(result.trim().split('\n').at(-1)).toFixed(2);
  console.log(
    `compare --output report.html: ${seconds}, ${cpu} s of CPU (target 10 s); ${megabytes(page)} (target 15 MB).`,
  );
  if (chromiumPath()) await browse();
  else console.log('No Chromium on PATH, so the page was not opened.');
} finally {
  rmSync(dir, { recursive: true, force: true });
}
