import { expect, test } from 'vitest';
import { falseVerdicts } from '../../bench/verdicts/kinds.mjs';
import { equal } from '../../bench/verdicts/worlds.mjs';

// bench/kinds.mjs measures these closely. Here a rate of 6% must lie within three standard errors.
test.each([
  ['choice', ['brier', 'peer'], 20, 500],
  ['numeric', ['crps'], 12, 200],
  ['text, 50% right', ['exact', 'f1'], 20, 500],
  ['text, 95% right', ['exact'], 100, 200],
])('with no true difference, %s gives few false verdicts by %j', (world, metrics, questions, studies) => {
  for (const rate of falseVerdicts(world, metrics, equal(questions), studies)) {
    expect(rate).toBeLessThan(0.06 + 3 * Math.sqrt((0.06 * 0.94) / studies));
    expect(rate).toBeGreaterThan(0);
  }
});
