import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { compare, label, record, renderReport, replay } from 'samefacts';
import { expect, test } from 'vitest';
import { toCsv } from '../../src/report/csv.ts';
import { judgedStudy } from '../support/judged-study.ts';

/** The scorer fails every sentence, although people find `wordy` just as often right. */
async function biasedStudy() {
  const study = await judgedStudy({ size: 60 });
  const scenario = (changes = {}) =>
    study.scenario({ scorers: { correct: ({ answer, outcome }) => answer === outcome }, ...changes });
  await record(scenario());
  await replay(scenario());
  const sheet = async (name, options = {}, changes = {}) => {
    await label(scenario(changes), { output: study.folder.path(name), ...options });
    return parse(readFileSync(study.folder.path(name)), { columns: true, bom: true });
  };
  const filled = (name, rows) => {
    const done = rows.map((row) => Object.values({ ...row, label: row.answer.includes(row.reference) ? 'yes' : 0 }));
    return study.folder.write(name, toCsv(Object.keys(rows[0]), done));
  };
  return { ...study, scenario, sheet, filled };
}

test('the sample is blind, and once it is filled in the labels overturn a biased verdict', async () => {
  const { scenario, sheet, filled, recording, folder } = await biasedStudy();
  const rows = await sheet('labels.csv', { sample: 30 });
  expect(Object.keys(rows[0])).toEqual(['question_id', 'answer_id', 'question', 'reference', 'answer', 'label']);
  expect(rows).toHaveLength(60);
  const wordyFirst = rows.filter((row, at) => at % 2 === 0 && row.answer.startsWith('It is')).length;
  expect(Math.abs(wordyFirst - 15)).toBeLessThan(8);
  expect(await sheet('fewer.csv', { sample: 10 })).toEqual(rows.slice(0, 20));
  await expect(label(scenario(), { output: folder.path('labels.csv') })).rejects.toThrow('may hold labels');
  expect((await compare(scenario())).comparisons[0].verdict).toBe('worse');

  const labels = filled('labels.csv', rows);
  const report = await replay(scenario({ labels }), { stored: true });
  const uncorrected = { difference: expect.closeTo(-2 / 3, 12) };
  expect(report.comparisons).toMatchObject([
    { verdict: 'inconclusive', difference: 0, judge: { status: 'corrected', labelled: 30, uncorrected } },
  ]);
  const share = rows.filter((row) => row.answer === row.reference).length / 60;
  const byChance = 2 * share * share + (1 - share) * (1 - 2 * share);
  expect(report.scorers).toMatchObject([
    { labelled: 60, kappa: expect.closeTo((1 - share - byChance) / (1 - byChance), 12) },
  ]);
  expect(await renderReport(report, 'md')).toMatch(/corrected with labels.*The judge alone gives/s);
  expect((await compare(recording)).comparisons).toEqual(report.comparisons);
});

test("a new configuration is not corrected by others' labels, and the next sheet has just what it lacks", async () => {
  const { scenario, sheet, filled } = await biasedStudy();
  const first = filled('first.csv', await sheet('first.csv', { sample: 40 }));
  const pipeline = ({ question: { n }, config }) =>
    n % 3 === 0 ? 'Nobody.' : `${config.params.odd && n % 2 ? 'Surely ' : ''}Ada ${n}.`;
  const changes = { pipeline, configs: { plain: {}, odd: { params: { odd: true } } } };
  const [before] = (await replay(scenario({ ...changes, labels: first }))).comparisons;
  expect([before.judge.status, before.warnings.join()]).toEqual([
    'unlabelled-answers',
    expect.stringContaining('samefacts label'),
  ]);

  const missing = await sheet('second.csv', {}, { ...changes, labels: first });
  expect(missing.filter(({ answer }) => !answer.startsWith('Surely'))).toEqual([]);
  const [after] = (await compare(scenario({ ...changes, labels: [first, filled('second.csv', missing)] }))).comparisons;
  expect(after).toMatchObject({ difference: 0, judge: { status: 'corrected' } });
});

test('labels may name an answer by its text or its configuration; too few correct nothing; two that differ are refused', async () => {
  const { scenario } = await biasedStudy();
  const contrastWith = async (labels) => (await compare(scenario({ labels }))).comparisons[0];
  const some = (count, rowsOf) =>
    Array.from({ length: count }, (_, n) =>
      rowsOf(n).map((row) => ({ question_id: `q${n}`, label: Number(n % 3 > 0), ...row })),
    ).flat();
  const byText = (n) => ['', 'It  is '].map((lead) => ({ answer: lead + (n % 3 ? `Ada ${n}. ` : 'Nobody.') }));
  expect((await contrastWith(some(24, byText))).judge.status).toBe('corrected');
  expect((await contrastWith(some(24, () => [{ config: 'plain' }, { config: 'wordy' }]))).judge.status).toBe(
    'corrected',
  );
  expect(await contrastWith(some(6, byText))).toMatchObject({ verdict: 'worse', judge: { status: 'too-few-labels' } });
  await expect(contrastWith(some(1, () => [{ answer: 'A' }, { answer: 'A', label: 1 }]))).rejects.toThrow(
    'labelled 1 here and 0 earlier',
  );
  await expect(contrastWith(some(1, () => [{ answer: 'A', label: 'maybe' }]))).rejects.toThrow(
    '"maybe" under "label" is not a score',
  );
});
