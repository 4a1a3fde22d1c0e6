// Remakes docs/report.png and docs/transcript.png from the demo's recording. Build first. The page prefers the Inter typeface.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { launchChromium } from './chromium.mjs';

const WIDTH = 1240;
const root = fileURLToPath(new URL('..', import.meta.url));
const browser = await launchChromium();
const dir = mkdtempSync(join(tmpdir(), 'samefacts-'));
try {
  const report = join(dir, 'report.html');
  execFileSync(process.execPath, ['dist/cli/main.js', 'compare', 'recordings/demo.db', '--output', report], {
    cwd: root,
    stdio: 'pipe',
  });
  const page = await browser.newPage({
    viewport: { width: WIDTH, height: 900 },
    colorScheme: 'light',
  });
  await page.goto(pathToFileURL(report).href);
  const { y, height } = await page.locator('#questions .caption').first().boundingBox();
  await page.screenshot({
    path: join(root, 'docs/report.png'),
    fullPage: true,
    clip: { x: 0, y: 0, width: WIDTH, height: y + height + 16 },
  });
  await page.setViewportSize({ width: WIDTH, height: 1100 });
  await page.locator('.verdict.good a').last().click();
  await page.locator('dialog').screenshot({ path: join(root, 'docs/transcript.png') });
  console.log('Wrote docs/report.png and docs/transcript.png');
} finally {
  await browser.close();
  rmSync(dir, { recursive: true, force: true });
}
