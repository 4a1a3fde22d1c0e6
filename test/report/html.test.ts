import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { byImportance, partOf } from '../../src/report/content/contributions.ts';
import { renderHtml } from '../../src/report/html.ts';
import { plainText } from '../../src/report/plain-text.ts';
import { everyVerdict, sampleReport, TRICKY, trickyReport, withGate } from './sample-reports.ts';

const pageOf = (report, budget) => parseHTML(renderHtml(report, null, { budget })).document;
const texts = (page, selector) => [...page.querySelectorAll(selector)].map(({ textContent }) => textContent);
const page = pageOf(everyVerdict());

test('only a lower score takes the colour of better, and an invalid comparison is not drawn', () => {
  expect([...page.querySelectorAll('.verdict')].map(({ classList }) => [...classList][1])).toEqual([
    'good',
    'bad',
    'neutral',
    'neutral',
    'warning',
  ]);
  const dots = [...page.querySelectorAll('.forest circle')];
  expect(dots.map((dot) => dot.getAttribute('fill'))).toEqual([
    'var(--better)',
    'var(--worse)',
    'var(--ink)',
    'var(--ink)',
  ]);
  const [better, worse, same] = dots.map((dot) => Number(dot.getAttribute('cx')));
  expect(better).toBeLessThan(same);
  expect(worse).toBeGreaterThan(same);
  expect(texts(page, '#questions figcaption b')).toEqual(['sharp', 'dull', 'same', 'noisy']);
  expect(texts(page, '#reliability figcaption b')).not.toContain('broken');
});

test('every chart says in words what it shows', () => {
  const labels = [...page.querySelectorAll('svg')].map((svg) => svg.closest('[role=img]').getAttribute('aria-label'));
  expect(labels).toHaveLength(1 + 4 + 2 * 5);
  expect(labels[0]).toContain(`sharp ${everyVerdict().comparisons[0].difference.toFixed(4)}`);
  expect(labels).toContainEqual(expect.stringContaining('noisy against those of careful: 40 better, 20 worse'));
});

test('a reliability diagram counts every forecast', () => {
  const counts = texts(page.querySelector('#reliability figure'), '.counts text').map(Number).filter(Number.isFinite);
  expect(counts.reduce((sum, count) => sum + count)).toBe(60);
});

test('changed factors are marked, and prompts are compared word by word', () => {
  expect(texts(page, '.changed')).toEqual(['tiny', '5 words', '3', 'neyman (correlation: 0.3)', 'exact']);
  expect([texts(page, 'del').join(''), texts(page, 'ins').join('')]).toEqual(['base rate', 'newest poll']);
});

test("the questions' parts sum to the difference, also when failures are dropped", () => {
  const configs = { careful: { edge: 0.2 }, flaky: { edge: (index) => (index % 7 === 0 ? null : index / 200) } };
  const { rows, comparisons } = sampleReport(configs, { study: { onFailure: 'drop' } });
  expect(rows.reduce((sum, row) => sum + (partOf(row, comparisons[0]) ?? 0), 0)).toBeCloseTo(
    comparisons[0].difference,
    12,
  );
});

test('every comparison keeps its leading question, however small its difference', () => {
  const report = sampleReport({
    careful: { edge: 0.2 },
    far: { edge: (index) => (index === 5 ? -0.3 : 0) },
    near: { edge: (index) => (index === 40 ? 0.21 : 0.2) },
  });
  expect(
    byImportance(report)
      .slice(0, 2)
      .map(({ question }) => question),
  ).toEqual(['q5', 'q40']);
});

test('a question whose miss the pipeline swallowed leads an invalid report, marked', () => {
  const report = sampleReport({ careful: { edge: 0.2 }, broken: { edge: 0.3, problem: 'missed' } });
  const invalid = pageOf({ ...report, problems: [{ config: 'broken', questions: ['q41'] }] });
  const [first] = JSON.parse(invalid.getElementById('study').textContent).questions;
  expect([first.id, first.forecasts[1][2], first.parts]).toEqual(['q41', 'problem', [null]]);
});

test('text stays text, in the markup, the charts and the data', () => {
  const tricky = pageOf(trickyReport());
  expect(tricky.querySelectorAll('img, [onerror]')).toHaveLength(0);
  expect(tricky.querySelectorAll('script')).toHaveLength(4);
  expect(texts(tricky, '.prompt')[0]).toBe(plainText(TRICKY));
  expect(JSON.parse(tricky.getElementById('study').textContent).questions[0].text).toBe(TRICKY);
});

test('a list that is cut says so', () => {
  const cut = pageOf(everyVerdict(), { list: 5000, data: 5000 });
  const { questions } = JSON.parse(cut.getElementById('study').textContent);
  expect(cut.getElementById('cut').textContent).toContain(`${60 - questions.length} not listed`);
  expect(page.getElementById('cut')).toBeNull();
});

test('an attribution and a gate have their places', () => {
  const share = (factor, value) => ({
    factor,
    share: value,
    interval: [value - 0.01, value + 0.01],
    p: 0.01,
    alone: value,
  });
  const attribution = {
    ...{
      trusted: true,
      from: 'careful',
      to: 'dull',
      metric: 'brier',
      questions: 60,
      difference: 0.07,
      interval: [0.06, 0.08],
    },
    ...{
      factors: [share('model', 0.05), share('prompt', 0.02)],
      interaction: null,
      combinations: [],
      reasons: [],
      warnings: [],
    },
  };
  const both = pageOf({ ...withGate(everyVerdict(), ['pass', 'fail']), attribution });
  expect(both.querySelector('.verdict h3').textContent).toBe('The gate failed.');
  expect(both.querySelector('#attribution [role=img]').getAttribute('aria-label')).toContain('model +0.0500');
  expect(page.getElementById('attribution')).toBeNull();
});

test.each([
  ['one configuration', { careful: { edge: 0.2 } }, {}, /careful has a Brier score/],
  ['no outcomes', { careful: { edge: 0.2 }, dull: { edge: 0.1 } }, { resolved: false }, /No verdict yet/],
  ['nothing but failures', { careful: { edge: null }, dull: { edge: null } }, {}, /Invalid/],
])('%s gives a page with no forest plot and no broken figure', (_, configs, options, verdict) => {
  const sparse = pageOf(sampleReport(configs, options));
  expect(sparse.querySelector('.verdict h3').textContent).toMatch(verdict);
  expect(sparse.querySelector('.forest')).toBeNull();
  expect(sparse.querySelector('main').innerHTML).not.toMatch(/NaN|undefined|Infinity/);
});
