import { expect, test } from 'vitest';
import { memberAgreement } from '../../../src/analysis/diagnostics/member-agreement.ts';
import { stepScores } from '../../../src/analysis/diagnostics/step-scores.ts';
import { warningsAbout } from '../../../src/analysis/diagnostics/warnings.ts';
import { chanceFor } from '../../../src/simulation/chance.ts';
import { panelRun, questionsWith } from './panel-run.ts';

const ROWS = [
  [0.1, 0.3, 0.2],
  [0.8, 0.6, 0.9],
  [0.4, 0.5, 0.3],
  [0.7, 0.9, 0.6],
  [0.2, 0.1, 0.4],
  [0.6, 0.4, 0.7],
];
const QUESTIONS = questionsWith([0, 1, 0, 1, 1, 0]);
const near = (value) => expect.closeTo(value, 12);

test("matches Python's statistics.correlation", () => {
  expect(memberAgreement(panelRun(ROWS), QUESTIONS)).toMatchObject({
    questions: 6,
    correlation: near(0.7063137238760777),
    effectiveMembers: near(1.2434576265784838),
    errorCorrelation: near(0.9212855434485253),
    interval: [near(-0.24660664148486192), near(0.9648224809366712)],
    assumed: null,
  });
});

test('copies are worth one member, and opposites no more than their number', () => {
  const copies = memberAgreement(panelRun(ROWS.map(([p]) => [p, p, p])), QUESTIONS);
  expect(copies).toMatchObject({ correlation: near(1), effectiveMembers: near(1), interval: [near(1), near(1)] });
  const opposites = memberAgreement(panelRun(ROWS.map(([p]) => [p, 1 - p])), QUESTIONS);
  expect(opposites).toMatchObject({ correlation: near(-1), effectiveMembers: 2 });
});

test('an undefined correlation is null, and a lone member has no row', () => {
  const undefinedRow = { correlation: null, effectiveMembers: null, interval: null };
  expect(memberAgreement(panelRun(ROWS.map(([p]) => [p, 0.1])), QUESTIONS)).toMatchObject(undefinedRow);
  expect(memberAgreement(panelRun(ROWS.slice(0, 2)), QUESTIONS)).toMatchObject(undefinedRow);
  expect(memberAgreement(panelRun(ROWS.map(([p]) => [p])), QUESTIONS)).toBeUndefined();
});

test('an abstention is left out, not counted as a probability', () => {
  const rows = [...ROWS.map(([p]) => [p, p]), [0.9, null]];
  expect(memberAgreement(panelRun(rows), questionsWith(Array(7).fill(undefined)))).toMatchObject({
    questions: 6,
    correlation: near(1),
    errorCorrelation: null,
  });
});

test('recovers a planted correlation, and warns only where the rule assumes another', () => {
  const chance = chanceFor('planted');
  const rows = Array.from({ length: 400 }, () => {
    const shared = Math.sqrt(0.6) * chance.normal();
    return [0, 1, 2].map(() => 0.5 + 0.1 * (shared + Math.sqrt(0.4) * chance.normal()));
  });
  const assuming = (correlation) => {
    const run = panelRun(rows, { aggregation: { rule: 'neyman', correlation } });
    return warningsAbout({
      members: [memberAgreement(run, questionsWith(rows.map(() => 1)))],
      debates: [],
      support: [],
    });
  };
  expect(assuming(0.6)).toEqual([]);
  expect(assuming(0.3)).toEqual([
    expect.stringMatching(/is 0\.3, but it is 0\.[56]\d: the 3 members are worth 1\.[34]/),
  ]);
});

test('scores every step on the same questions, each against the step before', () => {
  const rows = [
    [0.6, 0.8],
    [0.2, 0.4],
    [0.9, 0.9],
    [0.5, 0.5],
  ];
  const forecast = (at, aggregate, answer, status = 'ok') => ({
    ...{ question: `q${at}`, repeat: 0, status, aggregate, answer },
    stages: status === 'ok' ? [{ stage: 'debate', answer }] : [],
  });
  const run = {
    ...panelRun(rows, { stages: [{ name: 'debate' }] }),
    forecasts: [forecast(0, 0.7, 0.9), forecast(1, 0.3, 0.2), forecast(2, 0.9, null, 'failed'), forecast(3, 0.5, 0.5)],
  };
  expect(stepScores(run, questionsWith([1, 0, 0, undefined]))).toMatchObject([
    { step: 'members', questions: 2, brier: near(0.1), change: null },
    { step: 'aggregate', questions: 2, brier: near(0.09), change: near(-0.01), logScore: near(-Math.log(0.7)) },
    { step: 'debate', questions: 2, brier: near(0.025), change: near(-0.065), interval: null },
  ]);
});
