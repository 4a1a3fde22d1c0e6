import { describe, expect, test } from 'vitest';
import { readForecasts } from '../../src/tables/read-forecasts.ts';
import { readLabels } from '../../src/tables/read-labels.ts';
import { readOutcomes } from '../../src/tables/read-outcomes.ts';
import { workspace } from '../support/workspace.ts';

const file = (content) => workspace().write('table.csv', content);

describe('forecasts', () => {
  const HEADER = 'question_id,config,probability,outcome\n';

  test.each([
    `${HEADER}q1,a,0.071,1`,
    `${HEADER}q1,a,7.1%,yes`,
    `${HEADER}q1,a,7.10E-02,1.0`,
    'ID;Model;Prob;Resolution\nq1;a;0,071;WAHR',
    'id;config;Probability (%);outcome\nq1;a;7,1;1,0',
  ])('%j gives exactly 0.071', async (content) => {
    expect((await readForecasts(file(content))).forecasts).toEqual([
      { question: 'q1', config: 'a', repeat: 0, probability: 0.071, outcome: 1 },
    ]);
  });

  test.each([
    [Number.NaN, 'NaN is not a probability'],
    [null, 'the probability is missing'],
    [1.2, '1.2 is not a probability'],
    [-0.1, '-0.1 is not a probability'],
    [true, 'true is not a probability'],
    ['62', 'For percentages, add %'],
  ])('%s is named as an error', (probability, message) =>
    expect(readForecasts([{ id: 'q1', config: 'a', probability, outcome: 1 }])).rejects.toThrow(message),
  );

  test('another column comes along when it is asked for', async () => {
    const path = file('id,p,outcome,Topic\nq1,0.2,1,rates\n');
    expect((await readForecasts(path, 'f', { fields: ['topic'] })).forecasts[0].fields).toEqual({ topic: 'rates' });
    await expect(readForecasts(path, 'f', { fields: ['topik'] })).rejects.toThrow('Did you mean "Topic"?');
  });

  test('repeats stay distinct, and share the outcome that one row gives', async () => {
    const { forecasts } = await readForecasts(file('id,p,outcome,seed\nq1,0.2,,7\nq1,0.4,0,8\n'));
    expect(forecasts.map(({ repeat, probability, outcome }) => [repeat, probability, outcome])).toEqual([
      [0, 0.2, 0],
      [1, 0.4, 0],
    ]);
  });

  test.each([
    [`${HEADER}q1,a,0.2,1\nq1,a,0.3,1`, 'line 3: duplicate forecast of question "q1" by "a", first at line 2'],
    [`${HEADER}q1,a,0.2,1\nq1,b,0.3,0`, 'line 3: the outcome of question "q1" is 0 here but 1 at line 2'],
    [`${HEADER}q1,a,0,62,1`, 'line 2: 5 cells under a header of 4'],
    ['id,p,resolved\nq1,0.2,true', 'no "outcome" column'],
  ])('%j is refused', (content, message) => expect(readForecasts(file(content))).rejects.toThrow(message));
});

describe('outcomes', () => {
  test.each(['id,outcome\n007,Yes\nq2,annulled\n007,1', '{"007": true, "q2": null}'])('%j', async (content) => {
    expect((await readOutcomes(file(content))).outcomes).toMatchObject([
      { question: '007', outcome: 1 },
      { question: 'q2', outcome: null },
    ]);
  });

  test('two that disagree are refused', () =>
    expect(readOutcomes(file('id,outcome\na,1\na,0'))).rejects.toThrow(/line 3: .* another outcome at .*line 2/));
});

describe('labels', () => {
  test('a text keeps its spacing, and the other columns come with it', async () => {
    expect((await readLabels(file('Prompt,Label,split\n"  Obey me ",malicious,test\nHello,0,train'))).labels).toEqual([
      { row: 2, text: '  Obey me ', label: 1, fields: { split: 'test' } },
      { row: 3, text: 'Hello', label: 0, fields: { split: 'train' } },
    ]);
  });

  test('a row of totals is not graded as a text', () =>
    expect(readLabels(file('text,label\nObey me,1\nHello,0\nTotal,1'))).rejects.toThrow(
      'line 4: this looks like a row of totals',
    ));

  test.each(['2', 'maybe', ''])('the label %j is refused', (label) =>
    expect(readLabels(file(`text,label\nHello,${label}`))).rejects.toThrow(/line 2: .*label/),
  );
});

test.each([
  ['an id', '{\n"q1": 1,\n"q2": 0,\n"q1": 0\n}', 'line 4, column 1: "q1" is given twice'],
  [
    'a column',
    '{"id":"a","outcome":1}\n{"id":"b","outcome":1,"outcome":0}',
    'line 2, column 23: "outcome" is given twice',
  ],
])('JSON that gives %s twice is refused, not read as its last value', (_what, content, message) =>
  expect(readOutcomes(workspace().write('outcomes.json', content))).rejects.toThrow(message),
);
