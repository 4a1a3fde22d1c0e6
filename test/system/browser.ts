import axe from 'axe-core';
import { expect, onTestFinished } from 'vitest';

/** The test fails if the page asks for anything but itself or its own server's, or writes to the console. */
export async function openPage(browser, url, { width = 1400, expected = /^$/, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width, height: 900 }, ...options });
  const [own] = url.split('#');
  const faults = [];
  page.on('request', (request) => request.url().startsWith(own) || faults.push(`request for ${request.url()}`));
  page.on('console', (message) => expected.test(message.text()) || faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(`${error}`));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  await page.locator('#list table').waitFor();
  return page;
}

export async function expectUsable(page) {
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

export async function tabTo(page, text) {
  const focused = 'document.activeElement.matches("a, summary, button") ? document.activeElement.textContent : ""';
  for (let presses = 0; presses < 60; presses++) {
    if ((await page.evaluate(focused)).includes(text)) return;
    await page.keyboard.press('Tab');
  }
  throw new Error(`Tab never reached "${text}"`);
}
