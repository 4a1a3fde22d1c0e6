import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { launchChromium } from '../../scripts/chromium.mjs';
import { renderHtml } from '../../src/report/html.ts';
import { recordedStudy } from '../report/recorded-study.ts';
import { everyVerdict, sampleReport, trickyReport } from '../report/sample-reports.ts';
import { ROOT } from '../support/workspace.ts';
import { expectUsable, openPage, tabTo } from './browser.ts';

let browser;
let study;
beforeAll(async () => {
  [browser, study] = await Promise.all([launchChromium(), recordedStudy()]);
  return async () => {
    await browser.close();
    study.remove();
  };
});

const open = ({ path = study.path('report.html'), hash = '', ...options } = {}) =>
  openPage(browser, pathToFileURL(path).href + hash, { offline: true, ...options });

/** Where a question's dot is on the screen. */
async function dotOf(page, candidate, question) {
  const group = page.locator(`[data-candidate=${candidate}] .questions`);
  await group.scrollIntoViewIfNeeded();
  await page.evaluate('new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))');
  return group.evaluate((dots, wanted) => {
    const at = new DOMPoint(
      ...JSON.parse(dots.dataset.dots)
        .find(([id]) => id === wanted)
        .slice(1),
    );
    const { x, y } = at.matrixTransform(dots.getScreenCTM());
    return [...dots.querySelectorAll('path')].some((path) => path.isPointInFill(at)) ? [x, y] : null;
  }, question);
}

const rowsOf = (page) => page.locator('#list tbody th').allTextContents();

test('two clicks lead from the verdict to the document behind it', async () => {
  const page = await open();
  const verdict = page.locator('.verdict', { hasText: 'hasty is worse than careful, as it would be live.' });
  await verdict.getByRole('link', { name: 'Will motion 7 pass?' }).click();
  const [onlyCareful, onlyHasty] = [0, 1].map((side) => page.locator('dialog .only > div').nth(side));
  await onlyHasty.getByText('Rumour on q7').click();

  expect(await onlyHasty.innerText()).toMatch(/Only hasty saw: 2.*after asOf.*The vote is surely off/s);
  expect(await onlyCareful.innerText()).toMatch(/Only careful saw: 1\s+Official figures on q7/);
  expect(await page.locator('dialog').innerText()).toMatch(
    /Resolved yes.*hasty 0\.05, 0\.06 → aggregate 0\.055.*as recorded.*q7 rumour.*I read Rumour on q7/s,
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
  expect(await page.locator('main > .notice').innerText()).toContain('Simulated');
  await expectUsable(page);
  await page.locator('.verdict.good a').last().click();
  await page.locator('dialog .document summary').first().click();
  expect(await page.locator('dialog .document .text').first().isVisible()).toBe(true);
});

test('the same path works from the keyboard alone', async () => {
  const page = await open();
  await tabTo(page, 'See the questions');
  await page.keyboard.press('Enter');
  await page.locator('#list a:focus').waitFor();
  await page.keyboard.press('Enter');
  await page.locator('dialog').waitFor();
  await tabTo(page, 'Rumour on q7');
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

  await page.mouse.click(...(await dotOf(page, 'hasty', 'q7')));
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

const controlsOf = (page) =>
  page.locator('.controls :is(select, input)').evaluateAll((all) => all.map(({ value }) => value));

test('a link keeps the candidate, search, filter, order, repeat and trial, and so does a jump to a section', async () => {
  const page = await open();
  await page.locator('#candidate').selectOption('bold');
  await page.getByLabel('Search').fill('motion 2');
  await page.locator('#filter').selectOption('yes');
  await page.locator('#order').selectOption('id');
  await page.getByRole('navigation').getByText('Scores').click();
  await page.locator('#list a').first().click();
  await page.getByLabel('Repeat').selectOption('1');
  await page.locator('.trial > summary', { hasText: 'Member 1' }).click();

  const linked = await open({ hash: new URL(page.url()).hash });
  await linked.locator('dialog').waitFor();
  expect(await controlsOf(linked)).toEqual(['bold', 'motion 2', 'yes', 'id']);
  expect(await rowsOf(linked)).toEqual(['Will motion 21 pass?', 'Will motion 23 pass?']);
  expect(await linked.getByLabel('Repeat').inputValue()).toBe('1');
  expect(await linked.locator('.trial[open] .name').allTextContents()).toEqual(['Member 1']);
  await linked.keyboard.press('Escape');
  await expect.poll(() => linked.url()).not.toContain('question');
  expect(await controlsOf(linked)).toEqual(['bold', 'motion 2', 'yes', 'id']);
});

test('typing, stepping and closing leave nothing for Back to step through', async () => {
  const page = await open();
  await page.getByLabel('Search').pressSequentially('motion');
  for (const close of [
    () => page.keyboard.press('Escape'),
    () => page.getByRole('button', { name: 'Close' }).click(),
  ]) {
    await page.locator('#list a').first().click();
    await page.getByRole('button', { name: 'Next' }).click();
    await page.getByRole('heading', { name: 'Will motion 22 pass?' }).waitFor();
    await close();
    await expect.poll(() => page.url()).not.toContain('question');
  }
  await page.goForward();
  await page.getByRole('heading', { name: 'Will motion 22 pass?' }).waitFor();
  await page.goBack();
  await page.goBack();
  expect(page.url()).toBe('about:blank');
});

test('a link to a question or a candidate that does not exist says so', async () => {
  const page = await open({ hash: '#candidate=<b>gone&question=q99' });
  expect(await page.locator('dialog h2').textContent()).toBe('This report has no question “q99”.');
  await page.keyboard.press('Escape');
  expect(await page.getByRole('alert').textContent()).toBe(
    'This report has no candidate “<b>gone”, so it shows hasty.',
  );
});

test('a printed page says that a filter is on, and the theme outlasts a reload', async () => {
  const page = await open({ hash: '#search=motion+2&show=yes', colorScheme: 'light' });
  await page.getByRole('button', { name: 'Dark' }).click();
  await page.reload();
  expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe('rgb(20, 23, 28)');
  await page.emulateMedia({ media: 'print' });
  expect(await page.locator('#questions').innerText()).toContain(
    'Filtered by the search “motion 2” and “Resolved yes”, from 24 in all.',
  );
});

test('every plot has tooltips, and the reliability is also in words', async () => {
  const page = await open();
  const tipOn = async (selector) => {
    await page.locator(selector).first().scrollIntoViewIfNeeded();
    await page.evaluate('new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))');
    await page.locator(selector).first().hover({ force: true });
    return page.getByRole('tooltip').textContent();
  };
  expect(await tipOn('.forest circle')).toMatch(/^hasty: \+0\.\d+\n95% interval/);
  await page.mouse.move(...(await dotOf(page, 'hasty', 'q7')));
  expect(await page.getByRole('tooltip').textContent()).toMatch(
    /^Will motion 7 pass\?\ncareful: 0.73\nhasty: 0.0\d\noutcome: yes$/,
  );
  expect(await tipOn('#reliability circle')).toMatch(/forecasts? of 0\.\d+ on average\n0% came true/);
  expect(await page.locator('#reliability').innerText()).toMatch(
    /careful is under-confident.*hasty is over-confident/s,
  );
});

test('a page from check has its searches and transcripts', async () => {
  await study.run(['check', 'study.mjs', '--output', 'check.html']);
  const page = await open({ path: study.path('check.html'), hash: '#candidate=hasty&question=q7' });
  expect(await page.locator('dialog .trial[open]').innerText()).toMatch(/q7 official.*q7 rumour.*Reply.*0\.7175/s);
});
