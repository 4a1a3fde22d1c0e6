import { cpSync } from 'node:fs';
import { record } from 'samefacts';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { view } from '../../dist/index.js';
import { launchChromium } from '../../scripts/chromium.mjs';
import { answeringStudy } from '../report/answering-study.ts';
import { panelStudy } from '../report/panel-study.ts';
import { ROOT, workspace } from '../support/workspace.ts';
import { expectUsable, openPage, tabTo } from './browser.ts';

const SCREENS = [
  [1400, 'light'],
  [390, 'dark'],
];

let browser;
let panel;
let viewer;
let judged;
beforeAll(async () => {
  [browser, panel] = await Promise.all([launchChromium(), panelStudy()]);
  const answers = await answeringStudy();
  [viewer, judged] = await Promise.all([view(panel.path('panel.db')), view(answers.path('answers.db'))]);
  return async () => {
    await Promise.all([browser.close(), viewer.close(), judged.close()]);
    answers.remove();
    panel.remove();
  };
});

const open = (hash, options) => openPage(browser, viewer.url + hash, options);
const flat = async (locator) => (await locator.innerText()).replace(/\s+/g, ' ');

async function expectInView(locator) {
  const { y } = await locator.boundingBox();
  expect(y).toBeGreaterThan(50);
  expect(y).toBeLessThan(700);
}

async function expectTextStaysText(page) {
  for (const _ of ['trials', 'what they hold'])
    await page
      .locator('dialog details')
      .evaluateAll((all) => all.map((details) => details.unfold?.() ?? details.toggleAttribute('open', true)));
  expect(await page.locator('dialog').innerText()).toContain('</script><img src=x');
  expect(await page.evaluate('[window.ran, document.images.length]')).toEqual([undefined, 0]);
}

test.each(SCREENS)('at %i pixels, the keyboard leads to where two forecasts part', async (width, colorScheme) => {
  const page = await open('', { width, colorScheme });
  await tabTo(page, 'See the questions');
  await page.keyboard.press('Enter');
  await tabTo(page, 'Orléans');
  await page.keyboard.press('Enter');
  const parting = page.locator('.parting').first();
  expect(await flat(parting)).toContain('They part here: system prompt');
  await expectInView(parting);
  const marks = page.locator('.parting + .row').first().locator('mark');
  expect(await marks.allTextContents()).toEqual(['Trust', 'Doubt']);
  const [left, right] = [await marks.first().boundingBox(), await marks.last().boundingBox()];
  expect(left.y === right.y).toBe(width > 700);

  await tabTo(page, 'Skip to what it changed');
  await page.keyboard.press('Enter');
  await expectInView(page.locator('.parting:focus'));
  expect(await flat(page.locator('.parting:focus + .row'))).toMatch(
    /trusting Reply .*forecast.*sceptical Reply .*permit/,
  );

  await tabTo(page, 'Stage: debate');
  await page.keyboard.press('Enter');
  await page.getByText('Round 2, against: 0.50').waitFor();
  await expectTextStaysText(page);
  await expectUsable(page);
  await page.keyboard.press('Escape');
  expect(await page.locator('#list a:focus').textContent()).toContain('Orléans');
});

test("sides that differ in a late stage open there, and the supervisor's card has what it said", async () => {
  const page = await open('#candidate=strict&question=t0', { width: 390 });
  const opened = page.locator('.trial[open]');
  expect(await flat(opened.locator('> summary'))).toMatch(
    /^Stage: supervisor trusting ?said 0\.41 with medium confidence → 0\.57/,
  );
  expect(await page.getByText('the same on both sides', { exact: true }).count()).toBe(3);
  await expectInView(opened.locator('.parting'));
  expect(await opened.innerText()).not.toContain('Rule 15');
  await opened
    .getByRole('button', { name: /^Show all/ })
    .first()
    .click();
  expect(await opened.innerText()).toContain('Rule 15');
});

test('a change of white space alone can be seen in a transcript', async () => {
  const page = await open('#candidate=spaced&question=t0');
  await page.getByText('Only white space differs.').first().waitFor();
  expect(await page.locator('.parting + .row mark').allTextContents()).toEqual(['·', '↵\n']);
});

test('the search ignores accents, either way', async () => {
  const page = await open('');
  for (const [typed, town] of Object.entries({ ORLEANS: 'Orléans', lodz: 'Łódź', Léeds: 'Leeds' })) {
    await page.getByLabel('Search').fill(typed);
    expect(await page.locator('#list a').allTextContents()).toEqual([`Will the ${town} tram open by March?`]);
  }
});

test('the audits arrive, and the command can be copied', async () => {
  const page = await open('', { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.getByRole('heading', { name: 'Leakage' }).waitFor();
  expect(await page.locator('#auditing').count()).toBe(0);
  await page.locator('#reproduce').getByRole('button', { name: 'Copy' }).click();
  await page.getByText('Copied').waitFor();
  expect(await page.evaluate('navigator.clipboard.readText()')).toMatch(
    /^cd \S.* && npx samefacts compare \S+panel\.db( --run \d){4} --output reproduced\.html$/,
  );
});

test('a page says when its recording was replaced, and when its server has stopped', async () => {
  cpSync(panel.path('panel.db'), panel.path('moving.db'));
  const own = await view(panel.path('moving.db'));
  onTestFinished(own.close);
  const page = await openPage(browser, own.url, { expected: /^Failed to load resource/ });
  await page.locator('#auditing').waitFor({ state: 'detached' });
  cpSync(`${ROOT}/recordings/demo.db`, panel.path('moving.db'));
  await page.locator('#list a').first().click();
  await page.getByText('The recording has changed since this page was loaded.').waitFor();
  await own.close();
  await page.getByRole('button', { name: 'Next' }).click();
  await page.getByText('samefacts view has stopped.').waitFor();
});

test.each(SCREENS)(
  "at %i pixels, the keyboard leads to a judged answer and the judge's reasons",
  async (width, colorScheme) => {
    const page = await openPage(browser, judged.url, { width, colorScheme });
    await page.locator('#auditing').waitFor({ state: 'detached' });
    await expectUsable(page);
    await tabTo(page, 'See the questions');
    await page.keyboard.press('Enter');
    await page.locator('#list a:focus').waitFor();
    await page.keyboard.press('Enter');
    await page.locator('.parting').first().waitFor();
    expect(await flat(page.locator('dialog .outcome'))).toContain('Accepted: Canberra');
    const [direct, checked] = await Promise.all((await page.locator('.forecast').all()).map(flat));
    expect(direct).toMatch(
      /Sydney.*correct score 0\.0000.*correct: The reference is Canberra, and the answer names another\./,
    );
    expect(checked).toMatch(/Canberra.*better.*correct: It names Canberra\./);
    expect(await flat(page.locator('.trial[open]'))).toMatch(
      /checked Tool call · search .*Australia.*checked Search · tavily.*checked Tool result · search .*checked Answer Canberra/,
    );
    await expectTextStaysText(page);
    await expectUsable(page);
  },
);

test('the page shows the answers to choice and numeric questions, and what their confidence is worth', async () => {
  const { path } = workspace();
  const shapes = [
    [
      { kind: 'choice', options: ['red', 'blue'], outcome: 'blue' },
      (sure) => ({ probabilities: { red: sure, blue: 1 - sure } }),
    ],
    [
      { kind: 'numeric', range: { min: 0, max: 100 }, outcome: 90 },
      (sure) => ({ quantiles: { 0.1: 20, 0.5: 50 * sure, 0.9: 60 } }),
    ],
  ];
  const scenario = {
    ...{ kind: 'mixed', recording: path('mixed.db'), allowSilentTrials: true },
    questions: Array.from({ length: 24 }, (_, n) => ({ id: `q${n}`, text: `Question ${n}?`, n, ...shapes[n % 2][0] })),
    configs: { bold: { params: { sure: 0.9 } }, mild: { params: { sure: 0.6 } } },
    pipeline: ({ question, config }) => shapes[question.n % 2][1](config.params.sure),
  };
  await record(scenario, { configs: ['bold', 'mild'] });
  const own = await view(scenario.recording);
  onTestFinished(own.close);
  const page = await openPage(browser, `${own.url}#question=q0`, { width: 390 });
  expect(await flat(page.locator('.distributions'))).toMatch(/red 0\.900 0\.600 blue ?outcome 0\.100 0\.400/);
  expect(await flat(page.locator('.trial[open]'))).toMatch(/bold Answer .*red.*mild Answer .*red/);
  await page.goto(`${own.url}#question=q1`);
  await page.getByRole('heading', { name: 'Question 1?' }).waitFor();
  expect(await flat(page.locator('.trial[open]'))).toMatch(/bold Answer .*45.*mild Answer .*30/);
  await expectUsable(page);
  expect(await page.locator('#reliability li').allTextContents()).toEqual(
    expect.arrayContaining([
      'bold is over-confident: it gave its favourite outcome 90% on average, and was right on 0% of 12 questions.',
      'bold is over-confident: its 80% intervals held the outcome on 0% of 12 questions.',
    ]),
  );
});
