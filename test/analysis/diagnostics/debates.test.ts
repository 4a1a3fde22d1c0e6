import { expect, test } from 'vitest';
import { debateConduct } from '../../../src/analysis/diagnostics/debate-conduct.ts';
import { warningsAbout } from '../../../src/analysis/diagnostics/warnings.ts';
import { trial } from './panel-run.ts';

const conduct = (debate, models = []) =>
  debateConduct({ config: 'c', trials: [trial({ stage: 'debate', details: { debate }, models })] });
const turns = (...spoken) =>
  spoken.map(([probability, ...evidence], at) => ({ side: at % 2 ? 'against' : 'for', probability, evidence }));
const FACT = 'the permit was granted in March';

test.each([
  ['nothing cited', turns([0.8], [0.2], [0.5]), 1, 1],
  ['a restated fact', turns([0.8, FACT], [0.2, 'The permit was granted in March, too.'], [0.5]), 1, 1],
  ['one page in two spellings', turns([0.8, 'https://a.test/x'], [0.2, 'http://www.a.test/x/'], [0.5]), 1, 1],
  ["the opponent's new fact", turns([0.8, FACT], [0.2, 'a strike began'], [0.5]), 1, 0],
  ['a new page of its own', turns([0.8], [0.2], [0.5, 'https://a.test/y']), 1, 0],
  ['a move of exactly 0.05', turns([0.35], [0.2], [0.3]), 1, 1],
  ['a smaller move', turns([0.8], [0.2], [0.76]), 0, 0],
  ['digging in', turns([0.8], [0.2], [0.95]), 0, 0],
])('%s', (_, debate, gaveWay, gaveWayWithoutEvidence) => {
  expect(conduct(debate).rows).toMatchObject([{ debates: 1, replies: 1, gaveWay, gaveWayWithoutEvidence }]);
});

test('one round has no replies, and so no rate', () => {
  expect(conduct(turns([0.5], [0.5])).rows).toMatchObject([{ replies: 0, rate: null }]);
});

test('warns when one model argues both sides, even under two names', () => {
  const warnings = (...answeredAs) => {
    const models = answeredAs.map((name, at) => ({ model: `alias-${at}`, answeredAs: [name] }));
    return warningsAbout({ members: [], support: [], debates: conduct(turns([0.8], [0.2]), models).rows });
  };
  expect(warnings('a', 'a')).toEqual([expect.stringContaining('one model argued both sides in 1 of 1 debates')]);
  expect(warnings('a', 'b')).toEqual([]);
});

test('a transcript in another shape is named, not guessed at', () => {
  expect(conduct('they argued')).toEqual({ rows: [], unreadable: ['debate'] });
});
