import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../scripts/chromium.mjs';
import { renderReport } from '../../src/index.ts';
import { answerTo, mixedQuestions, mixedStudy } from '../support/mixed-study.ts';
import { expectUsable, openPage } from './browser.ts';

test("the page shows each kind's answers side by side, and knows that higher is better", async () => {
  const made = await mixedStudy({
    questions: mixedQuestions(16),
    answer: (question, skill) =>
      question.kind === 'text' && skill < 0.5 ? '<b>a village</b>' : answerTo(question, skill),
    configs: { weak: { params: { skill: 0.3 } }, strong: { params: { skill: 0.9 } } },
  });
  const path = made.write('report.html', await renderReport(await made.record(), 'html'));
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await openPage(browser, pathToFileURL(path).href, { offline: true });
  await page.locator('#filter').selectOption('better');
  expect(await page.locator('#count').innerText()).toContain('of 12 questions');
  await expectUsable(page);

  const open = async (id) => {
    await page.evaluate(`location.hash = 'candidate=strong&question=${id}'`);
    await page.locator('dialog', { hasText: `Question ${id}` }).waitFor();
    return page.locator('dialog').innerText();
  };
  expect(await open('q1')).toMatch(/Resolved red.*better: \+/s);
  expect(await page.locator('.distributions .happened').innerText()).toMatch(/red.*0\.300.*0\.900/s);
  expect(await open('q2')).toMatch(/Resolved 20.*48 \(80%: 38 to 58\).*24 \(80%: 14 to 34\)/s);
  expect(await page.locator('.distributions .happened').innerText()).toContain('16 to 20');
  await expectUsable(page);
  expect(await open('q3')).toMatch(/Accepted: city 0 \| elsewhere.*<b>a village<\/b>.*The City 0\./s);
});
