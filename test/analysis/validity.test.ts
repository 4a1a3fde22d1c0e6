import { expect, test } from 'vitest';
import { compare, runOf } from '../support/runs.ts';

const saying = (pattern) => expect.arrayContaining([expect.stringMatching(pattern)]);
const base = runOf('base', 0.6);
const against = (candidate, options = {}) => compare([base, candidate], options).comparisons[0];
const withProblem = (kind) =>
  runOf('b', 0.8, { trial: (i) => (i === 7 ? { problems: [{ kind, message: 'nearest: "fed rates"' }] } : {}) });

test.each(['miss', 'stale', 'escape', 'starved', 'provider-search'])(
  '%s spoils a run whatever the policy, and its message is shown',
  (kind) => {
    const reasons = saying(/q7: nearest: "fed rates"/);
    expect(compare([base, withProblem(kind)], { study: { onFailure: 'drop' } })).toMatchObject({
      trusted: false,
      configs: [{ valid: true }, { valid: false, brier: null, reasons }],
      comparisons: [{ verdict: 'invalid', difference: null, reasons }],
    });
  },
);

test.each(['upstream-error', 'unreadable', 'unobserved', 'provider-search'])(
  '%s only warns, where provider search is allowed',
  (kind) => {
    const { trusted, configs } = compare([base, withProblem(kind)], { study: { allowProviderSearch: true } });
    expect([trusted, configs[1].warnings]).toEqual([true, saying(/fed rates/)]);
  },
);

test('an invalid candidate does not weaken the test of a valid one', () => {
  const [, valid] = compare([base, withProblem('miss'), runOf('c', (i) => 0.55 + (i % 3) / 10)]).comparisons;
  expect(valid.pAdjusted).toBe(valid.p);
});

test('an unfinished run is invalid; a shard is compared on its own questions, and says so', () => {
  expect(against(runOf('b', 0.8, { status: 'unfinished' })).reasons).toEqual(saying(/not finished/));
  expect(compare([base, runOf('b', 0.8, { shard: '1/2', count: 20 })])).toMatchObject({
    configs: [{ questions: 40 }, { questions: 20, warnings: saying(/shard 1\/2/) }],
    comparisons: [{ questions: 20, warnings: saying(/20 shared/) }],
  });
});

test.each(['evidenceDigest', 'questionHash'])('runs that differ in a %s are not compared', (part) => {
  const candidate = runOf('b', 0.8);
  candidate.citations.get('q3')[part] = 'other';
  expect(against(candidate)).toMatchObject({ verdict: 'invalid', reasons: saying(/1 question \(q3\)/) });
});

test('a change of code is a factor', () => {
  expect(against(runOf('b', 0.8, { code: 'v2' }))).toMatchObject({ changed: ['code'], verdict: 'better' });
});

test.each([{ model: 'big' }, { prompt: 'Other.' }])(
  '%j that changes no request and no result is invalid',
  (factors) => {
    expect(against(runOf('b', 0.6, { factors }))).toMatchObject({
      verdict: 'invalid',
      reasons: saying(/never reached/),
    });
    expect(against(runOf('b', 0.6, { factors, trial: () => ({ requestsHash: 'new' }) })).verdict).toBe('equivalent');
  },
);

test('a list of models is not blamed for the member that keeps its model, and idle params only warn', () => {
  expect(against(runOf('b', 0.6, { factors: { model: ['small', 'big'] } })).verdict).toBe('equivalent');
  expect(against(runOf('b', 0.6, { factors: { params: { seed: 1 } } }))).toMatchObject({
    verdict: 'equivalent',
    warnings: saying(/config.params/),
  });
});

const usage = { input: 1000, cachedInput: 400, output: 100 };
const calling = (answeredAs, at, liveUsage = usage) => ({
  trial: () => ({
    models: [
      { model: 'small', calls: 1, uncounted: 0, usage, liveUsage, answeredAs: [answeredAs], firstAt: at, lastAt: at },
    ],
  }),
});

test('model calls far apart, and one alias answering as two models, are warned of', () => {
  const warnings = (...later) =>
    compare([runOf('a', 0.6, calling('small-01', '2026-01-01')), runOf('b', 0.6, calling(...later))]).comparisons[0]
      .warnings;
  expect(warnings('small-01', '2026-01-02')).toEqual([]);
  expect(warnings('small-01', '2026-01-31')).toEqual([expect.stringMatching(/30 days apart/)]);
  expect(warnings('small-02', '2026-01-02')).toEqual([expect.stringMatching(/small-01 and small-02/)]);
});

test('tokens and cost, with no cost where a price is lacking', () => {
  const run = runOf('a', 0.6, calling('small-01', '2026-01-01', { input: 0, cachedInput: 0, output: 0 }));
  const priced = (prices) => compare([run], { study: { prices } }).configs[0];
  expect(priced({ small: { input: 2, cachedInput: 1, output: 10 } })).toMatchObject({
    tokens: { input: 40_000, cachedInput: 16_000, output: 4000 },
    cost: { total: expect.closeTo((40 * (1200 + 400 + 1000)) / 1e6, 12), live: 0 },
  });
  expect(priced({ big: { input: 2, output: 10 } })).toMatchObject({ cost: null, warnings: saying(/lack "small"/) });
});
