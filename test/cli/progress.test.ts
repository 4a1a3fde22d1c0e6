import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { showProgress } from '../../src/cli/progress.ts';
import { progressLine } from '../../src/report/progress-line.ts';

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubEnv('TERM', 'xterm');
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

function watched(isTTY) {
  const writes = [];
  return { writes, bar: showProgress('replay', { isTTY, columns: 80, write: (text) => writes.push(text) }) };
}

test('a terminal gets a bar with time left, live calls and failures, which is then erased', () => {
  const { writes, bar } = watched(true);
  bar.update({ done: 25, total: 100, liveCalls: 7, failed: 1 });
  vi.advanceTimersByTime(10_000);
  expect(writes.at(-1)).toBe('\r\u001b[Kreplay █████░░░░░░░░░░░░░░░ 25/100, 30s left, 7 live, 1 failed');
  bar.stop();
  vi.advanceTimersByTime(1000);
  expect(writes.at(-1)).toBe('\r\u001b[K');
});

test('time left follows the recent pace, not the free start of a resumed run', () => {
  const { writes, bar } = watched(true);
  for (let done = 800; done <= 900; done++) {
    bar.update({ done, total: 1000, liveCalls: 0, failed: 0 });
    vi.advanceTimersByTime(1000);
  }
  bar.stop();
  expect(writes.at(-2)).toMatch(/900\/1000, 1m 4\ds left/);
});

test('a log gets a plain line now and then, and nothing for quick work', () => {
  const { writes, bar } = watched(false);
  bar.update({ done: 1, total: 2, liveCalls: 0, failed: 0 });
  vi.advanceTimersByTime(5000);
  expect(writes).toEqual([]);
  vi.advanceTimersByTime(26_000);
  bar.stop();
  expect(writes).toHaveLength(2);
  expect(writes.join('')).toMatch(/^(replay [█░]+ 1\/2, \d+s left, 0 live, 0 failed\n){2}$/);
});

test.each([79, 50, 20])('the line fits %i columns', (width) => {
  const line = progressLine(
    'a long label '.repeat(9),
    { done: 5000, total: 100_000, liveCalls: 12_000, failed: 3 },
    4e6,
    width,
  );
  expect(line.length).toBeLessThanOrEqual(width);
  expect(line).toContain('5000/');
});
