import { expect, test } from 'vitest';
import { renderPlots, renderReport, score } from '../../src/index.ts';

const AWKWARD = '[a]_50% & <b> $x^2$ #1 \\end{table} ~ "q"\u0007';

const report = await score(
  ['base', AWKWARD].flatMap((config, side) =>
    Array.from({ length: 30 }, (_, i) => {
      const right = 0.6 + side / 10 + (i % 7) / 50;
      return { question_id: `q${i}`, config, outcome: i % 2, probability: i % 2 ? right : 1 - right };
    }),
  ),
);

test('the LaTeX table has the figures, and a name stays text', async () => {
  await expect(await renderReport(report, 'tex')).toMatchFileSnapshot('for-papers.tex');
});

test('each plot is a file of its own, in plain colours, and a name stays text', async () => {
  const plots = await renderPlots({ ...report, simulated: true });
  expect(plots.map(({ name }) => name)).toEqual(expect.arrayContaining(['verdict.svg', 'reliability-base.svg']));
  expect(new Set(plots.map(({ name }) => name)).size).toBe(plots.length);
  for (const { name, svg } of plots) {
    expect(name).toMatch(/^[\w-]+\.svg$/);
    expect(svg).toMatch(/^<svg xmlns="http:\/\/www.w3.org\/2000\/svg".*\(simulated\)/s);
    expect(svg).not.toMatch(/var\(--|<b>|&(?!#?\w+;)|[^\P{Cc}\n]/u);
  }
  expect(await renderReport(report, 'svg')).toMatch(/#0763a8.*−0\.0\d+/s);
});
