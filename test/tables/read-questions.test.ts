import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readQuestions } from '../../src/tables/read-questions.ts';
import { workspace } from '../support/workspace.ts';

const read = (content, name = 'questions.csv') => readQuestions(workspace().write(name, content), name);
const questionsOf = async (content, name?) => (await read(content, name)).questions;

const CLEAN = [
  { id: '007', text: 'Will the café’s “rate” rise, or not?', asOf: '2026-02-17', outcome: 1, Region: 'EU' },
  { id: 'q2', text: 'Two\nlines?', asOf: '2026-03-04', Region: 'US' },
];
const table = (separator = ',', header = ['id', 'text', 'asOf', 'outcome', 'Region']) =>
  [header, ['007', `"${CLEAN[0].text}"`, '2026-02-17', '1', 'EU'], ['q2', '"Two\nlines?"', '2026-03-04', '', 'US']]
    .map((row) => `${row.join(separator)}\n`)
    .join('');
const CSV = table();
const JSON_LINES = CLEAN.map((question) => `${JSON.stringify(question)}\n`).join('');
const utf16 = (text) => Buffer.from(text, 'utf16le');
const windows1252 = (text) =>
  Buffer.from(text.replace('’', '\x92').replace('“', '\x93').replace('”', '\x94'), 'latin1');

describe('each way of saving a table gives the clean result', () => {
  test.each([
    ['plain', CSV],
    ['a byte-order mark, CRLF and a quoted newline', `\ufeff${CSV.replaceAll('\n', '\r\n')}`],
    ['carriage returns alone', CSV.replaceAll('\n', '\r')],
    ['semicolons', table(';')],
    ['tabs', table('\t')],
    ['bars', table('|')],
    ['a declared separator', `sep=^\n${table('^')}`],
    ['spaces after commas', table(', ')],
    ['UTF-16', utf16(`\ufeff${table('\t')}`)],
    ['UTF-16, big-endian and unmarked', utf16(CSV).swap16()],
    ['Windows-1252', windows1252(CSV)],
    ['gzip', gzipSync(CSV)],
    ['header case and spacing', table(',', [' ID', 'Text ', 'As Of (UTC)', 'OUTCOME', 'Region'])],
    ['aliases', table(',', ['question_id', 'Question', 'forecast date', 'Resolution', 'Region'])],
    ['title rows', `"Spring questions, draft 2\nExported today,,,,\n\n${CSV}`],
    ['empty rows and a note', `${CSV.replace('\nq2', '\n,,,,\n\n# checked\nq2')},,,,\n\n`],
    ['a header repeated by joining files', CSV.replace('\nq2', '\n\ufeffid,text,asOf,outcome,Region\nq2')],
    ['an index column', CSV.replace('id,', ',id,').replace('007', '0,007').replace('q2', '1,q2')],
    ['a separator after each row', CSV.replace('EU', 'EU,').replace('US', 'US,')],
    ['an id kept as text by a formula', CSV.replace('007', '"=""007"""')],
    ['outcomes in words', CSV.replace(',1,', ',TRUE,').replace(',,', ',pending,')],
    ['day-first dates', CSV.replace('2026-02-17', '17/02/2026').replace('2026-03-04', '04/03/2026')],
    ['month-first dates', CSV.replace('2026-02-17', '2/17/26').replace('2026-03-04', '3/4/26')],
    ['a Markdown fence', `\`\`\`csv\n${CSV}\`\`\`\n`],
    ['JSON', JSON.stringify(CLEAN, null, 2)],
    [
      'JSON with comments and a trailing comma',
      `[\n// spring\n${JSON.stringify(CLEAN).slice(1, -1)}, /* end */\n]`,
      'q.json',
    ],
    ['JSON under a key', JSON.stringify({ version: 2, tags: [], questions: CLEAN })],
    ['JSON keyed by id', JSON.stringify(Object.fromEntries(CLEAN.map(({ id, ...rest }) => [id, rest])))],
    ['JSON Lines', JSON_LINES],
    ["JSON Lines with Python's NaN", JSON_LINES.replace('"Region":"US"', '"outcome":NaN,"Region":"US"')],
    ['JSON objects one after another', CLEAN.map((question) => JSON.stringify(question, null, 2)).join('\n')],
    ['YAML', CLEAN.map((question) => `- ${JSON.stringify(question)}`).join('\n'), 'questions.yaml'],
  ])('%s', async (_, content, name?) => {
    expect(await questionsOf(content, name)).toStrictEqual(CLEAN);
  });
});

test('the shapes that pandas writes are read as rows', async () => {
  const expected = [
    { id: '1', text: 'A?' },
    { id: '2', text: 'B?' },
  ];
  expect(await questionsOf('{"id":{"0":1,"1":2},"text":{"0":"A?","1":"B?"}}')).toEqual(expected);
  expect(await questionsOf('{"columns":["id","text"],"data":[[1,"A?"],[2,"B?"]]}')).toEqual(expected);
});

test('own fields keep their names, types and nesting', async () => {
  const question = { id: 'a', text: 'A?', 'Fine Print': 3, tags: ['x'], meta: { on: true, label: 'b' }, title: 'T' };
  expect(await readQuestions([question])).toStrictEqual({ questions: [question], warnings: [] });
});

test('a stray quote is text', async () => {
  expect(await questionsOf('id,text\n1,Over 6" of snow?\n2,"Up" wins?\n')).toEqual([
    { id: '1', text: 'Over 6" of snow?' },
    { id: '2', text: '"Up" wins?' },
  ]);
});

describe('dates', () => {
  const asOf = async (written) => (await readQuestions([{ id: 'a', text: 'A?', asOf: written }])).questions[0].asOf;

  test.each(['2026-02-07', '2026-02-07T00:00:00Z', '2026-02-07T11:46:13.183196+00:00', '2026-02-07T11:46-05:00'])(
    '%s is unchanged',
    async (iso) => expect(await asOf(iso)).toBe(iso),
  );

  test.each([
    ['2026/2/7', '2026-02-07'],
    ['20260207', '2026-02-07'],
    ['7 Feb 2026', '2026-02-07'],
    ['07-Feb-26', '2026-02-07'],
    ['Saturday, February 7th, 2026', '2026-02-07'],
    ['7. März 2026', '2026-03-07'],
    ['17.02.2026', '2026-02-17'],
    ['05/05/2026', '2026-05-05'],
    ['2026-02-07 00:00:00', '2026-02-07'],
    ['2026-02-07T11:46:13', '2026-02-07T11:46:13Z'],
    ['2026-02-07 11:46:13+0530', '2026-02-07T11:46:13+05:30'],
    ['2/17/2026 12:05 AM', '2026-02-17T00:05:00Z'],
    ['Sat, 07 Feb 2026 23:00:00 GMT', '2026-02-07T23:00:00Z'],
    [46060, '2026-02-07'],
    [1770464773, '2026-02-07T11:46:13Z'],
    [new Date('2026-02-07T11:46:13Z'), '2026-02-07T11:46:13.000Z'],
  ])('%s is %s', async (written, iso) => expect(await asOf(written)).toBe(iso));

  test.each(['2026-02-30', '13/13/2026', 'Feb 2026', '2026', '2026-02-07 25:00', '7 Feb 2026 10:00 EST', 'soon'])(
    '%s is refused',
    (written) => expect(asOf(written)).rejects.toThrow('is not a date'),
  );
});

describe('the outcome under another name never reaches the pipeline', () => {
  const rows = (extra) => Array.from({ length: 12 }, (_, at) => ({ id: `q${at}`, text: 'A?', ...extra(at % 2, at) }));

  test.each([
    ...['resolution', 'Resolved', 'answer', 'label', 'correctedOutcome', 'outcome_2', 'ground truth', 'RESULT'],
    ...['resolution_notes', 'outcomePrices', 'y_true', 'is_correct'],
  ])('%s', async (name) => {
    const { questions, warnings } = await readQuestions([{ id: 'a', text: 'A?', outcome: 1, [name]: 'no' }]);
    expect(questions).toEqual([{ id: 'a', text: 'A?', outcome: 1 }]);
    expect(warnings.join()).toContain(`"${name}"`);
  });

  test('a column that mirrors the outcomes, whatever it is called', async () => {
    const { questions, warnings } = await readQuestions(
      rows((outcome, at) => ({ outcome, flag: !outcome, fate: outcome ? 'won' : 'lost', late: at > 5 })),
    );
    expect(questions[0]).toEqual({ id: 'q0', text: 'A?', outcome: 0, late: false });
    expect(warnings.join()).toContain('"flag", "fate"');
  });

  test('inside a field', async () => {
    const { questions, warnings } = await readQuestions([
      { id: 'a', text: 'A?', market: { resolution: 'YES', size: 3 } },
    ]);
    expect(questions[0].market).toEqual({ size: 3 });
    expect(warnings.join()).toContain('market.resolution');
  });

  test('"resolved" is withheld but not scored, since it may mean "has resolved"', async () => {
    const { questions, warnings } = await read('id,text,resolved\na,A?,true\n');
    expect(questions).toEqual([{ id: 'a', text: 'A?' }]);
    expect(warnings.join()).toContain('name it "outcome"');
  });

  test('fields that only describe the question do reach it', async () => {
    const own = { resolution_criteria: 'Per the bank', answerFormat: 'yes/no', label: 'economy', target: 4.5 };
    expect((await readQuestions([{ id: 'a', text: 'A?', ...own }])).questions[0]).toMatchObject(own);
  });
});

test('clusters that differ only in case are reported', async () => {
  expect((await read('id,text,cluster\na,A?,Rates\nb,B?,rates\n')).warnings.join()).toContain('"Rates" and "rates"');
});

test.each([
  ['', 'questions.csv: there are no questions'],
  ['id,text\n', 'there are no questions'],
  ['name;wording\na;A?\n', 'no "text" column among "name", "wording"'],
  ['id,text\n\na,"A\nB?"\na,C?\n', 'line 5: duplicate id "a", first used at line 3'],
  ['id,text\na,\n', 'line 2: "text" is missing'],
  ['id,text,text\na,A?,B?\n', 'line 1: two columns are named "text"'],
  ['id,text,note\na,Up, or down?,\nb,B?,\n', 'line 2: 4 cells under a header of 3'],
  ['id,text\na,"Up?\nb,"Down" too?\nc,C?\n', 'line 2: a quote is not closed'],
  ['id,text,outcome\na,A?,0.5\n', 'line 2: the outcome "0.5" is neither yes nor no'],
  ['id,text,resolution,answer\na,A?,yes,no\n', '"resolution" and "answer" both look like the outcome'],
  ['id,text,asOf\na,A?,03/04/2026\n', /line 2: "03\/04\/2026" .* ambiguous: it could be 2026-04-03 or 2026-03-04/],
  ['id,text,asOf\na,A?,25/04/2026\nb,B?,04/25/2026\nc,C?,03/04/2026\n', /line 4: .* ambiguous/],
  ['id,text\n1.23457E+17,A?\n', 'a spreadsheet has rounded the id'],
  ['id,text,outcome\na,A?,1\nTotal,,1\n', 'line 3: this looks like a row of totals'],
  ['[{"id":12345678901234567890,"text":"A?"}]', 'item 1: "id" is 12345678901234567000, not text'],
  ['{"id":"a","text":"A?"}\n\n{"id":"b","text":\'B?\'}\n', 'line 3, column 18: not valid JSON'],
  ['{"id":"a","text":"A?"}\n{"id":"b","text":"B', /line 2, column \d+: not valid JSON/],
  ['PK\x03\x04', 'Save the sheet as "CSV UTF-8"'],
  [Buffer.from('id,text\na,\xcf\xf0\xe8\xe2\xe5\xf2\n', 'latin1'), 'line 2: this is not UTF-8, UTF-16 or Windows-1252'],
])('%j is refused with its place and cause', (content, message) => expect(read(content)).rejects.toThrow(message));
