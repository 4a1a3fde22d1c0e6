import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import stringWidth from 'fast-string-width';
import { describe, expect, test } from 'vitest';
import { terminalOptions } from '../../src/cli/print.ts';
import { commandLine } from '../../src/domain/command-line.ts';
import { table } from '../../src/report/blocks.ts';
import { decimal, percent, pValue, signed } from '../../src/report/figures.ts';
import { plainText } from '../../src/report/plain-text.ts';
import { drawIntervals } from '../../src/report/terminal/interval-drawing.ts';
import { renderBlocks } from '../../src/report/terminal/render-blocks.ts';
import { terminalBlocks } from '../../src/report/terminal.ts';
import { everyVerdict, sampleReport, trickyReport, withGate } from './sample-reports.ts';

const renderTerminal = (report, options) =>
  renderBlocks(terminalBlocks(report, { verbose: true, ...options }), options);
const plain = (report, width = 80) => renderTerminal(report, { color: false, width });
const flowing = (report) => plain(report).replace(/\s+/g, ' ');
const widest = (text) => Math.max(...text.split('\n').map((line) => stringWidth(line)));

describe('a comparison', () => {
  test('gives the verdicts first, then the rest in order', async () => {
    const report = { ...everyVerdict(), next: [{ why: 'Next:', command: 'samefacts show study.db' }] };
    expect(report.comparisons.map(({ verdict }) => verdict)).toEqual([
      'better',
      'worse',
      'equivalent',
      'inconclusive',
      'invalid',
    ]);
    await expect(plain(report)).toMatchFileSnapshot('every-verdict.txt');
  });

  test('colours a lower score green and a higher one red', () => {
    const lines = renderTerminal(everyVerdict(), { color: true, width: 80 }).split('\n');
    expect(lines.filter((line) => line.includes('32m'))).toEqual([
      '\u001b[1;32msharp is better than careful.\u001b[0m',
    ]);
    expect(lines.filter((line) => line.includes('31m'))).toEqual(['\u001b[1;31mdull is worse than careful.\u001b[0m']);
  });

  test.each([80, 60, 40])('fits %i columns, with long and wide names and with splits', (width) => {
    expect(widest(plain(trickyReport(), width))).toBeLessThanOrEqual(width);
    expect(widest(plain(everyVerdict({ by: ['topic'] }), width))).toBeLessThanOrEqual(width);
  });

  test('never gives a plain total of tokens or cost where replies went uncounted', () => {
    const report = sampleReport({ all: { edge: 0.2 }, some: { edge: 0.1 }, none: { edge: 0.3 } });
    for (const [at, config] of report.configs.entries()) {
      const counted = [4, 1, 0][at];
      config.modelCalls = { live: 4, replayed: 0, stale: 0 };
      config.models = [{ model: 'small', calls: 4, uncounted: 4 - counted }];
      config.tokens = { input: 100 * counted, cachedInput: 0, output: 10 * counted };
      config.cost = { total: counted, live: counted };
    }
    expect(flowing(report)).toContain(
      'all 4 0 400 40 4.0000 4.0000 some 4 0 ≥100 ≥10 ≥1.0000 ≥1.0000 none 4 0 unknown unknown unknown unknown ≥ and',
    );
  });

  test('passes on no escape code or control character', () => {
    const text = plain(trickyReport());
    expect(text).toContain('日本語');
    expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  });
});

describe('a report with no verdict to give', () => {
  test('one configuration has its score', () => {
    const report = sampleReport({ careful: { edge: 0.2 } });
    expect(plain(report)).toMatch(
      `careful has a Brier score of ${report.configs[0].brier.toFixed(4)} on 60 questions.`,
    );
    expect(plain(report)).not.toMatch(/Difference|What changed/);
  });

  test('no outcomes means no scores', () => {
    const text = plain(sampleReport({ careful: { edge: 0.2 }, dull: { edge: 0.1 } }, { resolved: false }));
    expect(text).toMatch(/^No verdict yet on dull against careful\./);
    expect(text).toMatch(/Before outcomes: 60 open questions \(not a verdict\)/);
    expect(text.replace(/Before outcomes.*?\n\n/s, '')).not.toMatch(/\d\.\d{4}|NaN|null|●/);
  });

  test('an invalid run has its reason and no figure', () => {
    const text = plain(sampleReport({ careful: { edge: 0.2 }, broken: { edge: 0.35, problem: 'no recorded answer' } }));
    expect(text).toMatch(/^Invalid: broken cannot be compared with careful\.\n.*missing/);
    expect(text).toMatch(/^broken +invalid +- +- +- /m);
    expect(text).not.toMatch(/●|better than/);
  });

  test('valid runs whose comparison is invalid are said not to be comparable', () => {
    const report = sampleReport({ careful: { edge: 0.2 }, dull: { edge: 0.1 } });
    Object.assign(report.comparisons[0], {
      verdict: 'invalid',
      difference: null,
      interval: null,
      reasons: ['They saw different evidence.'],
    });
    expect(flowing(report)).toContain('The scores of dull and careful are not comparable.');
  });

  test('a simulated study says so', () => {
    expect(flowing(sampleReport({ careful: { edge: 0.2 } }, { study: { simulated: true } }))).toContain('Simulated:');
    expect(flowing(sampleReport({ careful: { edge: 0.2 } }))).not.toContain('Simulated');
  });
});

test.each([
  [['pass', 'pass'], 'The gate passed'],
  [['pass', 'fail'], 'The gate failed'],
  [['stale', 'fail'], 'The gate cannot be trusted'],
])('a gate with %j leads with its result', (statuses, lead) => {
  const text = plain(withGate(everyVerdict(), statuses));
  expect(text.startsWith(lead)).toBe(true);
  expect(text).toContain(`sharp against its accepted run: It is ${statuses[1]}.`);
});

test('an interval is drawn across zero exactly when it holds zero', () => {
  const end = fc.double({ min: 1e-9, max: 1, noNaN: true }).chain((size) => fc.constantFrom(size, -size));
  fc.assert(
    fc.property(end, end, (a, b) => {
      const interval = [Math.min(a, b), Math.max(a, b)];
      const [{ lines }] = drawIntervals([{ label: 'x', value: interval[0], interval, tone: 'neutral' }], 0.01, 80);
      expect(lines[0][lines[1].indexOf('0')]).toBe(a * b < 0 ? '┼' : '│');
    }),
    { seed: 1 },
  );
});

test.skipIf(process.platform === 'win32')('a long command fits, and a shell reads the same words back', () => {
  const words = ['show', `/a/long${'/path'.repeat(20)}.db`, '--question', "it's $HOME;  `id`", '--full'];
  const text = renderBlocks([{ kind: 'command', why: '#', command: commandLine(...words) }], {
    color: false,
    width: 40,
  });
  expect(widest(text)).toBeLessThanOrEqual(40);
  const echoed = execFileSync('sh', ['-c', `samefacts() { printf '%s\\n' "$@"; }\n${text}`], { encoding: 'utf8' });
  expect(echoed.trimEnd().split('\n')).toEqual(words);
});

test('a table too wide for its columns loses no cell', () => {
  const columns = Object.fromEntries(
    Array.from({ length: 12 }, (_, index) => [`>score${index}`, () => `0.${1000 + index}`]),
  );
  const text = renderBlocks([table([1], { config: () => 'careful', ...columns })], { color: false, width: 40 });
  expect(text.match(/0\.10\d\d/g)).toHaveLength(12);
  expect(widest(text)).toBeLessThanOrEqual(40);
});

test.each([
  [{ isTTY: true }, {}, true],
  [{ isTTY: true }, { NO_COLOR: '1' }, false],
  [{ isTTY: true }, { TERM: 'dumb' }, false],
  [{}, {}, false],
  [{}, { FORCE_COLOR: '1' }, true],
])('colour on %j with %j is %s', (stream, env, color) => {
  expect(terminalOptions(stream, env).color).toBe(color);
});

test('plainText keeps words and lines, and nothing that a terminal obeys', () => {
  expect(plainText('a\u001b[2Jb\u009b1mc\u0008\r\nd\te')).toBe('abc\nd\te');
  const pieces = fc.array(fc.constantFrom('\u001b', '[', ']', '31m', '\u0007', '\u009b', '\r', '\u0000', 'a'));
  fc.assert(
    fc.property(pieces, (parts) => !/[^\P{Cc}\n]/u.test(plainText(parts.join('')))),
    { seed: 1 },
  );
});

test('rounding never changes what a figure means', () => {
  expect([signed(0.00002), signed(-0.00002), signed(-0), decimal(null)]).toEqual(['+2.0e-5', '-2.0e-5', '0.0000', '-']);
  expect([pValue(0.04996), pValue(0.05), pValue(1e-9)]).toEqual(['0.0499', '0.050', '<0.001']);
  expect([percent(0.999), percent(0.001), percent(1)]).toEqual(['>99%', '<1%', '100%']);
});
