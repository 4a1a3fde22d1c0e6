import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { parseHTML } from 'linkedom';
import { marked } from 'marked';
import { SaxesParser } from 'saxes';
import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { reportSchema } from '../../src/analysis/report.ts';
import { checkOutputs } from '../../src/cli/output-files.ts';
import { writeReports } from '../../src/cli/print-report.ts';
import { score } from '../../src/commands/score.ts';
import { table } from '../../src/report/blocks.ts';
import { toCsv } from '../../src/report/csv.ts';
import { renderForecastTable } from '../../src/report/forecast-table.ts';
import { REPORT_FORMATS } from '../../src/report/formats.ts';
import { renderJunit } from '../../src/report/junit.ts';
import { renderMarkdown } from '../../src/report/markdown.ts';
import { markdownBlocks } from '../../src/report/markdown-blocks.ts';
import { oneLine } from '../../src/report/plain-text.ts';
import { everyVerdict, sampleReport, TRICKY, trickyReport, withGate } from '../report/sample-reports.ts';
import { workspace } from '../support/workspace.ts';

const rendered = (markdown) => parseHTML(`<html><body>${marked.parse(markdown)}</body></html>`).document.body;
const tagsIn = (body) => new Set([...body.querySelectorAll('*')].map(({ localName }) => localName));

describe('Markdown', () => {
  test('leads with the verdict, and tabulates the differences', () => {
    const report = everyVerdict();
    const body = rendered(renderMarkdown(report));
    expect(body.firstElementChild.textContent).toBe('sharp is better than careful.');
    const rows = [...body.querySelectorAll('table')[1].querySelectorAll('tbody tr')].map((row) =>
      [...row.children].map((cell) => cell.textContent),
    );
    expect(rows[0].slice(0, 3)).toEqual(['sharp', 'better', report.comparisons[0].difference.toFixed(4)]);
    expect(rows.at(-1)).toEqual(['broken', 'invalid', '-', '-', '-']);
    expect(body.querySelector('pre').textContent).toBe("samefacts replay 'my study.ts'\n");
  });

  test('keeps names and messages as text, and mentions nobody', () => {
    const body = rendered(renderMarkdown(trickyReport()));
    expect(body.querySelectorAll('img, a, script, em')).toHaveLength(0);
    expect(body.querySelector('tbody tr:nth-child(2) td').textContent).toBe(oneLine(TRICKY));
    for (const code of body.querySelectorAll('code')) code.remove();
    expect(body.textContent).not.toMatch(/@octocat|#12/);
  });

  test('turns no text into markup, wherever it stands', () => {
    const words = [
      'a',
      ' ',
      '\n',
      '1.',
      '2)',
      '---',
      '<b>',
      'http://a.example',
      'www.a.example',
      'a@b.example',
      '&lt;',
      ...'\\`*_[]()|~#>-+=!:$',
    ];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...words), { minLength: 1 }), (parts) => {
        const text = parts.join('');
        fc.pre(oneLine(text) !== '');
        const blocks = [
          { kind: 'heading', text },
          { kind: 'text', text },
          { kind: 'list', items: [text] },
          table([text], { one: String, two: () => 'end' }),
        ];
        const body = rendered(markdownBlocks(blocks));
        expect([...tagsIn(body)].filter((tag) => tag !== 'code').join(' ')).toBe(
          'h4 p ul li table thead tr th tbody td',
        );
        for (const tag of ['h4', 'p', 'li']) expect(body.querySelector(tag).textContent).toBe(oneLine(text));
        expect(body.querySelector('td + td').textContent).toBe('end');
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('JUnit', () => {
  function elementsOf(xml) {
    const elements = [];
    const parser = new SaxesParser();
    parser.on('opentag', ({ name, attributes }) => elements.push({ ...attributes, tag: name }));
    parser.write(xml).close();
    return elements;
  }
  const results = (elements) =>
    elements.flatMap(({ tag, name }, index) => (tag === 'testcase' ? `${name}: ${elements[index + 1].tag}` : []));

  test('fails a worse candidate, skips an inconclusive one, and makes an invalid one an error', () => {
    const elements = elementsOf(renderJunit(everyVerdict()));
    expect(elements[1]).toMatchObject({ tests: '5', failures: '1', errors: '1', skipped: '1' });
    expect(results(elements)).toEqual([
      'sharp against careful: system-out',
      'dull against careful: failure',
      'same against careful: system-out',
      'noisy against careful: skipped',
      'broken against careful: error',
    ]);
  });

  test('follows the gate where there is one', () => {
    expect(results(elementsOf(renderJunit(withGate(everyVerdict(), ['pass', 'fail', 'stale']))))).toEqual([
      'careful against its accepted run: system-out',
      'sharp against its accepted run: failure',
      'dull against its accepted run: error',
    ]);
  });

  test('stays well formed whatever the names hold', () => {
    const report = trickyReport();
    report.warnings.push('\u0000\ud800\uffff');
    const { name } = elementsOf(renderJunit(report)).find(({ tag }) => tag === 'testcase');
    expect(oneLine(name)).toBe(oneLine(`${TRICKY} against a ${TRICKY}`));
  });
});

describe('CSV', () => {
  test('disarms formulas, and leaves numbers and quoted text whole', () => {
    const row = ['=1+1', ' +1', '-x', '@a', '\t=1', -0.5, 'a,"b"\nc', null];
    expect(parse(toCsv([...'abcdefgh'], [row]))[1]).toEqual([
      "'=1+1",
      "' +1",
      "'-x",
      "'@a",
      "'\t=1",
      '-0.5',
      'a,"b"\nc',
      '',
    ]);
    expect(
      parse(renderForecastTable(trickyReport()))
        .flat()
        .filter((cell) => cell.startsWith('=')),
    ).toEqual([]);
  });

  const scored = (report) => score(workspace({ 'out.csv': renderForecastTable(report) }).path('out.csv'));

  test('gives `score` the same difference back', async () => {
    const report = sampleReport({ careful: { edge: 0.2 }, dull: { edge: 0.1 } });
    const { difference, interval } = report.comparisons[0];
    expect((await scored(report)).comparisons).toMatchObject([{ difference, interval }]);
  });

  test('cannot turn an invalid run into a result', async () => {
    await expect(scored(everyVerdict())).rejects.toThrow(/probability is missing/);
  });
});

test('the published schema is the one in the code, and accepts a report', async () => {
  const schema = { title: 'samefacts report', ...z.toJSONSchema(reportSchema, { io: 'input' }) };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../schemas/report.schema.json');
  const published = z.fromJSONSchema(schema);
  const report = JSON.parse(JSON.stringify(withGate(everyVerdict({ by: ['topic'] }), ['pass'])));
  expect(published.safeParse(report).error).toBeUndefined();
  expect(published.safeParse({ ...report, comparisons: [{ verdict: 'fine' }] }).success).toBe(false);
});

describe('--output', () => {
  test.each([
    ['report.htm', /ending picks the format\. Did you mean "\.html"/],
    ['folder.md', /is a folder/],
    ['in.csv/report.md', /in\.csv is a file/],
    ['in.csv', /this command reads that file/],
  ])('%s is refused before any work', (name, message) => {
    const { path } = workspace({ 'in.csv': '', 'folder.md/x': '' });
    expect(() => checkOutputs([path(name)], { inputs: [path('in.csv')], formats: REPORT_FORMATS })).toThrow(message);
  });

  test('a file that cannot be written is reported, and the others are written', async () => {
    const { path } = workspace({ 'taken.md/x': '' });
    const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    await writeReports(everyVerdict(), [path('taken.md'), path('new/folder/REPORT.JSON')]);
    expect(stderr.mock.calls[0][0]).toMatch(/taken\.md was not written/);
    stderr.mockRestore();
    expect(JSON.parse(readFileSync(path('new/folder/REPORT.JSON'), 'utf8')).baseline).toBe('careful');
    expect(process.exitCode).toBeUndefined();
  });
});
