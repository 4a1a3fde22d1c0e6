import fc from 'fast-check';
import {
  aggregate,
  brierScore,
  compareForecasts,
  fitCalibration,
  logScore,
  scoreForecasts,
  shapleyShares,
} from 'samefacts/scoring';
import { expect, test } from 'vitest';

fc.configureGlobal({ seed: 3, numRuns: 100 });

const probability = fc.oneof(
  fc.integer({ min: 0, max: 20 }).map((n) => n / 20),
  fc.double({ min: 0, max: 1, noNaN: true }),
);
const row = fc.record({ a: probability, b: probability, outcome: fc.constantFrom(0, 1), cluster: fc.nat(11) });
const rows = fc.array(row, { minLength: 1, maxLength: 40, size: 'max' });
const column = (table, name) => table.map((entry) => entry[name]);
const holds = (...parts) => fc.assert(fc.property(...parts));

function compare(table, spread = (p) => p) {
  const [baseline, candidate] = ['a', 'b'].map((side) => column(table, side).map(spread));
  return compareForecasts({
    outcomes: column(table, 'outcome'),
    clusters: column(table, 'cluster'),
    baseline,
    candidates: [candidate],
  })[0];
}

/** `value` with every number matched to within rounding. */
function approximately(value) {
  if (typeof value === 'number') return expect.closeTo(value, 8);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(approximately);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, approximately(inner)]));
}

const finite = (result) =>
  JSON.stringify(result, (_, value) => {
    if (typeof value === 'number') expect(Number.isFinite(value)).toBe(true);
    return value;
  });

test.each([brierScore, logScore])(
  '$name is proper: no forecast expects a lower loss than the true chance',
  (scorer) => {
    holds(probability, probability, (chance, forecast) => {
      const expected = (p) => chance * scorer([p], [1]) + (1 - chance) * scorer([p], [0]);
      expect(expected(forecast)).toBeGreaterThanOrEqual(expected(chance) - 1e-10);
    });
  },
);

test('row order changes nothing', () => {
  const shuffled = rows.chain((table) =>
    fc.tuple(fc.constant(table), fc.shuffledSubarray(table, { minLength: table.length })),
  );
  holds(shuffled, ([first, second]) => {
    const scores = (table) => scoreForecasts(column(table, 'a'), column(table, 'outcome'));
    expect(scores(second)).toEqual(scores(first));
    expect(compare(second)).toEqual(approximately(compare(first)));
  });
});

test('the isotonic split sums to the Brier score', () => {
  holds(rows, (table) => {
    const { brier, corp } = scoreForecasts(column(table, 'a'), column(table, 'outcome'));
    expect(corp.miscalibration - corp.discrimination + corp.uncertainty).toBeCloseTo(brier, 12);
  });
});

test('duplicated repeats, and duplicated rows within their cluster, do not narrow an interval', () => {
  holds(rows, (table) => {
    const interval = approximately(compare(table).interval);
    expect(compare(table, (p) => [p, p, p]).interval).toEqual(interval);
    expect(compare([...table, ...table]).interval).toEqual(interval);
  });
});

test('swapping the sides negates the difference and keeps p', () => {
  holds(rows, (table) => {
    const { difference, p, withheld } = compare(table);
    const swapped = compare(table.map((entry) => ({ ...entry, a: entry.b, b: entry.a })));
    expect(swapped).toMatchObject(approximately({ difference: -difference, p, withheld }));
  });
});

test('identical forecasts are equivalent', () => {
  holds(rows, (table) => {
    const result = compare(table.map((entry) => ({ ...entry, b: entry.a })));
    expect(result).toMatchObject({
      verdict: 'equivalent',
      difference: 0,
      interval: [0, 0],
      p: 1,
      pAdjusted: 1,
      detectable: 0,
    });
  });
});

test('no figure is ever NaN or infinite', () => {
  holds(rows, fc.constantFrom('exponent', 'platt', 'isotonic'), (table, method) => {
    const [probabilities, outcomes] = [column(table, 'a'), column(table, 'outcome')];
    finite([compare(table), compare(table, (p) => [p, 1 - p]), scoreForecasts(probabilities, outcomes)]);
    if (table.length > 1) finite(fitCalibration(method, { probabilities, outcomes }));
  });
});

test('shares sum to the difference, and a factor that does nothing gets none', () => {
  const values = fc
    .integer({ min: 1, max: 4 })
    .chain((factors) => fc.array(probability, { minLength: 2 ** factors, maxLength: 2 ** factors }));
  holds(values, (scores) => {
    const shares = shapleyShares(scores);
    expect(shares.reduce((a, b) => a + b)).toBeCloseTo(scores.at(-1) - scores[0], 12);
    expect(shapleyShares([...scores, ...scores])).toEqual(approximately([...shares, 0]));
  });
});

test('a rule gives a probability, whatever the order of the members', () => {
  const rule = fc.constantFrom('mean', 'median', 'trimmed-mean', 'geometric-odds', 'neyman', 'neyman-roughgarden');
  holds(rule, fc.array(probability, { minLength: 1 }), (name, members) => {
    const result = aggregate(name, members);
    expect(result >= 0 && result <= 1).toBe(true);
    expect(aggregate(name, members.toReversed())).toBeCloseTo(result, 12);
  });
});
