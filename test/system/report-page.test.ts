import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../scripts/chromium.mjs';
import { renderHtml } from '../../src/report/html.ts';
import { recordedStudy } from '../report/recorded-study.ts';
import { everyVerdict, sampleReport, trickyReport } from '../report/sample-reports.ts';
import { ROOT } from '../support/workspace.ts';

let browser;
let study;
beforeAll(async () => {
  [browser, study] = await Promise.all([launchChromium(), recordedStudy()]);
  return async () => {
    await browser.close();
    study.remove();
  };
});

/** Opens a page offline. The test fails if it asks for anything but itself, or writes to the console. */
async function open({ path = study.path('report.html'), hash = '', width = 1400, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width, height: 900 }, offline: true, ...options });
  const address = pathToFileURL(path).href;
  const faults = [];
  page.on(
    'request',
    (request) => request.url().split('#')[0] === address || faults.push(`request for ${request.url()}`),
  );
  page.on('console', (message) => faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(address + hash);
  await page.locator('#list table').waitFor();
  return page;
}

async function expectUsable(page) {
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate('axe.run({ preload: false })');
  expect(passes.map(({ id }) => id)).toContain('color-contrast');
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  const overflow = await page
    .locator('html, dialog[open]')
    .evaluateAll((all) => all.map((box) => box.scrollWidth - box.clientWidth));
  expect(Math.max(...overflow)).toBe(0);
}

const rowsOf = (page) => page.locator('#list tbody th').allTextContents();

test('two clicks lead from the verdict to the document behind it', async () => {
  const page = await open();
  const verdict = page.locator('.verdict', { hasText: 'hasty is worse than careful.' });
  await verdict.getByRole('link', { name: 'Will motion 7 pass?' }).click();
  const [onlyCareful, onlyHasty] = [0, 1].map((side) => page.locator('dialog .only > div').nth(side));
  await onlyHasty.getByText('Rumour on q7').click();

  expect(await onlyHasty.innerText()).toMatch(/Only hasty saw: 2.*after asOf.*The vote is surely off/s);
  expect(await onlyCareful.innerText()).toMatch(/Only careful saw: 1\s+Official figures on q7/);
  expect(await page.locator('dialog').innerText()).toMatch(
    /Resolved yes.*hasty 0\.05, 0\.06 → aggregate 0\.055.*q7 rumour.*as recorded.*I read Rumour on q7/s,
  );
  await page.getByLabel('Repeat').selectOption('1');
  expect(await page.locator('dialog').innerText()).toContain('hasty 0.07, 0.08');

  await page.goBack();
  await page.locator('dialog').waitFor({ state: 'hidden' });
});

test("the demo's report leads from its verdict to a document too", async () => {
  const { code } = await study.run(['compare', join(ROOT, 'recordings/demo.db'), '--output', 'demo.html']);
  expect(code).toBe(0);
  const page = await open({ path: study.path('demo.html') });
  expect(await page.locator('.notice').innerText()).toContain('Simulated');
  await expectUsable(page);
  await page.locator('.verdict.good a').last().click();
  await page.locator('dialog .document summary').first().click();
  expect(await page.locator('dialog .document .text').first().isVisible()).toBe(true);
});

test('the same path works from the keyboard alone', async () => {
  const page = await open();
  const tabTo = async (text) => {
    for (let presses = 0; presses < 40; presses++) {
      if (
        (
          await page.evaluate('document.activeElement.matches("a, summary") ? document.activeElement.textContent : ""')
        ).includes(text)
      )
        return;
      await page.keyboard.press('Tab');
    }
    throw new Error(`Tab never reached "${text}"`);
  };
  await tabTo('See the questions');
  await page.keyboard.press('Enter');
  await page.locator('#list a:focus').waitFor();
  await page.keyboard.press('Enter');
  await page.locator('dialog').waitFor();
  await tabTo('Rumour on q7');
  await page.keyboard.press('Enter');
  expect(await page.locator('dialog').innerText()).toContain('The vote is surely off');
  await page.keyboard.press('Escape');
  expect(await page.locator('#list a:focus').textContent()).toBe('Will motion 7 pass?');
});

test('the list sorts, searches and filters, and a dot opens its question', async () => {
  const page = await open();
  expect((await rowsOf(page)).slice(0, 2)).toEqual(['Will motion 7 pass?', 'Will motion 22 pass?']);
  await page.getByRole('button', { name: 'Show more' }).click();
  expect(await rowsOf(page)).toHaveLength(24);
  await page.getByLabel('Search').fill('MOTION q2');
  await page.locator('#filter').selectOption('yes');
  await page.locator('#order').selectOption('id');
  expect(await rowsOf(page)).toEqual(['Will motion 21 pass?', 'Will motion 23 pass?']);
  await page.locator('#filter').selectOption('better');
  expect(await page.getByRole('status').textContent()).toContain('No question matches.');

  await page.locator('[data-candidate=hasty] [aria-label=q7]').click();
  expect(await page.locator('dialog h2').textContent()).toBe('Will motion 7 pass?');
});

test('an address opens its question, and sides that share their trials show them once', async () => {
  const page = await open({ hash: '#candidate=bold&question=q3' });
  await page.getByText('Both sides saw the same documents.').waitFor();
  expect(await page.locator('.trial').count()).toBe(2);
});

test('a document stays text, and only an http(s) address is a link', async () => {
  const page = await open({ hash: '#candidate=hasty&question=q7' });
  await page.locator('dialog .only').getByText('<img src=x').first().click();
  expect(await page.locator('dialog .only').innerText()).toContain('javascript:window.ran=1');
  const protocols = await page.locator('dialog a').evaluateAll((links) => links.map(({ protocol }) => protocol));
  expect(new Set(protocols)).toEqual(new Set(['https:']));
  expect(await page.evaluate('[window.ran, document.images.length]')).toEqual([undefined, 0]);
});

test.each([
  [1400, 'light'],
  [400, 'dark'],
])('at %i pixels in the %s theme, axe finds nothing serious and nothing overflows', async (width, colorScheme) => {
  const page = await open({ width, colorScheme });
  const unfold = () => page.evaluate('for (const details of document.querySelectorAll("details")) details.open = true');
  await unfold();
  await expectUsable(page);
  await page.locator('#list a').first().click();
  await page.locator('dialog').waitFor();
  await unfold();
  await expectUsable(page);
});

test.each([
  ['every verdict', everyVerdict],
  ['awkward names', trickyReport],
  ['one configuration', () => sampleReport({ careful: { edge: 0.2 } })],
  ['no outcomes', () => sampleReport({ careful: { edge: 0.2 }, dull: { edge: 0.1 } }, { resolved: false })],
  ['failed runs', () => sampleReport({ careful: { edge: 0.2 }, broken: { edge: null } })],
])('a report with %s works too', async (name, report) => {
  const page = await open({ path: study.write(`${name}.html`, renderHtml(report(), null)), width: 400 });
  await expectUsable(page);
  await page.locator('#list a').first().click();
  await page.getByText('no searches to show').waitFor();
  expect(await page.locator('body').innerText()).not.toMatch(/NaN|undefined|null|false/);
});

test('the theme follows the system until it is switched, and print is light and has no controls', async () => {
  const page = await open({ colorScheme: 'dark' });
  const isWhite = () => page.evaluate('getComputedStyle(document.body).backgroundColor === "rgb(255, 255, 255)"');
  expect(await isWhite()).toBe(false);
  await page.emulateMedia({ media: 'print' });
  expect([
    await isWhite(),
    await page.locator('.controls').isVisible(),
    await page.locator('.forest').isVisible(),
  ]).toEqual([true, false, true]);
  await page.emulateMedia({ media: 'screen' });
  await page.getByRole('button', { name: 'Dark' }).click();
  expect(await isWhite()).toBe(true);
});

test.each([
  [1400, { abstained: 1, unresolved: 2 }],
  [400, {}],
])('at %i pixels, failures and abstentions are in view beside the verdict', async (width, counts) => {
  const report = everyVerdict();
  Object.assign(report.configs[1], counts);
  const page = await open({ path: study.write(`counts-${width}.html`, renderHtml(report, null)), width });
  const scores = page.locator('.scroll', { hasText: 'failed' }).first();
  expect(await scores.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});
