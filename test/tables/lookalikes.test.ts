import { expect, test } from 'vitest';
import { readForecasts } from '../../src/tables/read-forecasts.ts';
import { readQuestions } from '../../src/tables/read-questions.ts';
import { workspace } from '../support/workspace.ts';

const file = (content) => workspace().write('table.csv', content);

test.each([
  ['id,Probability (%),outcome\na,0.62,1\nb,0.3,0', 'it says percent, but no value is over 1'],
  ['id,P(No),outcome\na,0.62,1', 'no "probability" column'],
  ['id,question,config,p,outcome\n1,a,x,0.6,1\n2,a,y,0.7,1', '"id" differs on every row, but "question" repeats'],
  ['id,prediction,probability,outcome\na,Yes,0.8,1\nb,No,0.9,0', /line 3: .* confidence in that pick/],
  ['id,p,outcome\na,0.2,1\nb,0.4,1\nAverage,0.3,1', 'line 4: this looks like a row of totals'],
  ['id,p,resolved,outcome\na,0.2,TRUE,0\nb,0.4,FALSE,0', 'line 3: "resolved" says no, yet there is an outcome'],
])('the forecasts %j would give a wrong score, and are refused', (content, message) =>
  expect(readForecasts(file(content))).rejects.toThrow(message),
);

test.each([
  'id,y_pred,y_proba,y_true\na,0,0.3,1',
  'id,p,Outcome (predicted),Actual\na,0.3,0,1',
  'id,P(Yes),Outcome (yes/no)\na,0.3,yes',
  'config,id,p,outcome\nmean,a,0.3,1\nmean,b,0.3,',
])('in %j the right columns and rows are read', async (content) => {
  expect((await readForecasts(file(content))).forecasts[0]).toMatchObject({ probability: 0.3, outcome: 1 });
});

test.each([
  ['id,text,asOf\na,A?,26/02/07', 'is read as 2007-02-26'],
  ['id,text,cluster,outcome\na,A?,x,1\nb,B?,0', 'line 3: it is short of cells'],
  ['id,text,outcome\na,"A?,1\nb,B?",0', 'line 2: a quoted cell runs on'],
  ['id,text,Outcome at close\na,A?,YES', 'give the outcome away: "Outcome at close"'],
])('the questions %j come with a warning', async (content, warning) => {
  expect((await readQuestions(file(content))).warnings.join()).toContain(warning);
});

test('a time under a header in another zone is not taken for UTC', () =>
  expect(readQuestions(file('id,text,As of (EST)\na,A?,2026-02-07 10:00'))).rejects.toThrow('is not in UTC'));

test('picks that are scored as probabilities come with a warning', async () => {
  const { warnings } = await readForecasts(file('id,prediction,outcome\na,1,1\nb,0,1'));
  expect(warnings.join()).toContain('"prediction" holds only 0 and 1');
});

test('picks that are scored as probabilities get a warning', async () => {
  const read = (first) => readForecasts(file(`id,prediction,confidence,outcome\na,${first},0.6,1\nb,0,0.9,0`));
  expect((await read(1)).warnings.join()).toContain('"prediction" is read as the probability, but holds only 0 and 1');
  expect((await read(0.7)).warnings).toEqual([]);
});
