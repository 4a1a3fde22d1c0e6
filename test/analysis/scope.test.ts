import { expect, test } from 'vitest';
import { attribute, check, renderReport } from '../../src/index.ts';
import { toBeNoWorseThanBaseline } from '../../src/vitest/no-worse.ts';
import { multihopStudy, SIZE } from '../support/multihop-study.ts';

const by = ({ comparisons }) => Object.fromEntries(comparisons.map((contrast) => [contrast.candidate, contrast]));
const WITHHELD = { verdict: 'inconclusive', withheld: true, scope: 'same-documents', support: { doubt: 'searches' } };

async function recorded(configs, scenario = {}) {
  const study = await multihopStudy(configs, scenario);
  await study.record();
  return study;
}

test('a verdict is withheld where the sides search differently, and kept where they only reword', async () => {
  const study = await recorded({
    steps: { params: { way: 'steps' } },
    short: { params: { way: 'short' } },
    deeper: { params: { max_results: 20 } },
    filtered: { params: { search_depth: 'advanced' } },
    reworded: { params: { way: 'reworded' } },
    rewordedAndSharper: { params: { way: 'reworded', skill: 0.1 } },
    sharper: { params: { skill: 0.1 } },
  });
  const report = await study.replay();
  const { steps, short, deeper, filtered, reworded, rewordedAndSharper, sharper } = by(report);
  for (const contrast of [steps, short, deeper, filtered]) expect(contrast).toMatchObject(WITHHELD);
  expect(short.identical).toBe(true);
  expect(steps.support.questions).toHaveLength(SIZE);
  expect([steps, deeper, reworded].map(({ support }) => support.coverage.candidate)).toEqual([0.5, 0.25, 1]);
  expect(steps.reasons).toEqual([expect.stringMatching(/40 questions \(q0, .*50% of the searches of steps.*--top-up/)]);
  expect(reworded).toMatchObject({ verdict: 'equivalent', scope: 'same-documents' });
  expect(rewordedAndSharper).toMatchObject({ verdict: 'better', scope: 'same-documents' });
  expect(sharper).toMatchObject({ verdict: 'better', scope: 'as-live' });
  expect(report.trusted).toBe(true);
  expect((await study.compare()).comparisons).toEqual(report.comparisons);

  const text = await renderReport(report, 'md');
  expect(text).toContain('sharper is better than base, as it would be live.');
  expect(text).toContain('reworded is equivalent to base, given the same documents.');
  expect(text).toContain('No verdict on steps against base: the same documents cannot show');
  expect(text).not.toContain('--evidence ranked');
});

test('a lead that the ranking of a paraphrase could explain is withheld, until it is topped up', async () => {
  const study = await recorded({
    alike: { params: { way: 'paraphrased' } },
    far: { params: { way: 'paraphrased', skill: 0.1 } },
    near: { params: { way: 'paraphrased', skill: 0.0005 } },
    nearInTheSameWords: { params: { way: 'reworded', skill: 0.0005 } },
  });
  expect(by(await study.replay())).toMatchObject({
    alike: { verdict: 'equivalent' },
    far: { verdict: 'better' },
    near: {
      ...WITHHELD,
      support: { doubt: 'wording' },
      reasons: [expect.stringMatching(/word their searches differently on 40 .*--top-up/)],
    },
    nearInTheSameWords: { verdict: 'better' },
  });
  expect(by(await study.replay({}, { topUp: true })).near).toMatchObject({ verdict: 'better', scope: 'as-live' });
});

test('the gate passes a small gain or loss in other words, as it does no change', async () => {
  const study = await recorded({});
  const exitFor = async (skill) =>
    (await check({ ...study.scenario, configs: { base: { params: { way: 'paraphrased', skill } } } })).gate.exitCode;
  expect([await exitFor(0.0005), await exitFor(0), await exitFor(-0.0005), await exitFor(-0.1)]).toEqual([0, 0, 0, 1]);
});

test('a fixed side has no wording to differ in', async () => {
  const study = await recorded({});
  const configs = { base: { evidence: 'ranked' }, fixed: { evidence: 'fixed', params: { skill: 0.0005 } } };
  expect(by(await study.replay({ configs })).fixed).toMatchObject({ verdict: 'better', support: { doubt: null } });
});

test('a top-up is not advised where the reworded side is a past run', async () => {
  const study = await recorded({});
  const past = await study.replay({ configs: { base: { params: { way: 'paraphrased' } } } });
  const { comparisons } = await study.replay(
    { configs: { base: { params: { skill: 0.0005 } } } },
    { against: past.configs[0].run },
  );
  expect(comparisons).toMatchObject([{ support: { doubt: 'wording', canTopUp: false } }]);
});

test('ranked hides nothing, and fixed keeps its verdict', async () => {
  const study = await recorded({ steps: { params: { way: 'steps' } }, reworded: { params: { way: 'reworded' } } });
  expect(by(await study.replay({}, { evidence: 'ranked' }))).toMatchObject({
    steps: WITHHELD,
    reworded: { verdict: 'equivalent' },
  });
  expect(by(await study.replay({}, { evidence: 'fixed' })).steps).toMatchObject({
    verdict: 'equivalent',
    scope: 'same-documents',
  });
});

test('two sides that make the same unrecorded searches are compared on their reasoning', async () => {
  const study = await recorded({
    short: { params: { way: 'short' } },
    sharper: { params: { way: 'short', skill: 0.1 } },
  });
  const { sharper } = by(await study.replay({}, { configs: ['short', 'sharper'], baseline: 'short' }));
  expect(sharper).toMatchObject({ verdict: 'better', scope: 'same-documents' });
  expect(sharper.support.coverage.candidate).toBeLessThan(0.1);
});

test('a run from the pool is not vouched for by searches that were recorded after it', async () => {
  const study = await recorded({
    short: { params: { way: 'short' } },
    twin: { params: { way: 'short', skill: 0.01 } },
  });
  await study.replay({}, { configs: ['base', 'short'] });
  await study.record({}, { configs: ['twin'] });
  expect(by(await study.compare({ configs: ['base', 'short'] })).short).toMatchObject(WITHHELD);
});

test('the gate and the matcher fail a candidate that the recording cannot judge, until it is topped up', async () => {
  const study = await recorded({ steps: { params: { way: 'steps' } } }, { gate: { candidates: ['steps'] } });
  const report = await study.replay();
  expect(toBeNoWorseThanBaseline(report).pass).toBe(false);
  expect(toBeNoWorseThanBaseline(report).message()).toContain('--top-up');
  const { gate } = await check(study.scenario);
  expect(gate.exitCode).toBe(1);
  expect(gate.checks.at(-1)).toMatchObject({ status: 'fail', message: expect.stringContaining('--top-up') });

  expect(toBeNoWorseThanBaseline(await study.replay({}, { topUp: true })).pass).toBe(true);
  expect((await check(study.scenario)).gate.exitCode).toBe(0);
});

test('code that searches worse does not pass the gate on the documents of the accepted run', async () => {
  const study = await recorded({});
  const edited = { ...study.scenario, revision: 2 };
  study.code.way = 'reworded';
  expect((await check(edited)).gate.exitCode).toBe(0);
  study.code.way = 'short';
  expect((await check(edited)).gate.checks[0]).toMatchObject({ status: 'fail', changedQuestions: 0 });
  await study.replay(edited, { topUp: true });
  const [judged] = (await check(edited)).gate.checks;
  expect(judged).toMatchObject({ status: 'fail', comparison: { verdict: 'worse', scope: 'as-live' } });
});

test('attribute --paths splits a difference into searching and reasoning', async () => {
  const study = await recorded({
    steps: { params: { way: 'steps' } },
    sharper: { params: { skill: 0.1 } },
    both: { params: { way: 'steps', skill: 0.1 } },
  });
  const split = (to, options = {}) => attribute(study.scenario, { from: 'base', to, paths: true, ...options });
  const shares = async (to) => (await split(to, { offline: true })).paths.map(({ share }) => share);
  expect(await split('both')).toMatchObject({ trusted: false, paths: [{ share: null }, { share: null }] });

  await study.replay({}, { topUp: true });
  // The mean Brier score where the pipeline gives the truth this probability, and up to 0.04 more.
  const brier = (right) => (1 - right - 0.02) ** 2 + 0.0002;
  const near = (values) => values.map((value) => expect.closeTo(value, 10));
  expect(await shares('steps')).toEqual(near([brier(0.8) - brier(0.6), 0]));
  expect(await shares('sharper')).toEqual(near([0, brier(0.7) - brier(0.6)]));
  const { paths, difference } = await split('both');
  const searching = (brier(0.8) - brier(0.6) + brier(0.9) - brier(0.7)) / 2;
  expect(paths.map(({ path }) => path)).toEqual(['searching', 'reasoning']);
  expect(paths.map(({ share }) => share)).toEqual(near([searching, difference - searching]));
  for (const { share, interval } of paths) expect([interval[0] < share, share < interval[1]]).toEqual([true, true]);
});

test('a topic that the documents lack is no rewording', async () => {
  const study = await recorded({ gossip: { params: { way: 'gossip' } } });
  expect(by(await study.replay()).gossip).toMatchObject(WITHHELD);
});

test.each(['A contract', 'A notice'])(
  'a query that drops its topic is no rewording, beside the title "%s"',
  async (title) => {
    const study = await multihopStudy({
      base: { params: { way: 'nameAndTopic' } },
      name: { params: { way: 'name', skill: 0.1 } },
    });
    study.web.extra = (id) => [{ url: `https://example.com/${id}`, title, text: `pilot${id} signed.` }];
    await study.record();
    expect(by(await study.replay()).name).toMatchObject(WITHHELD);
  },
);

test.each([
  { recorded: '# merger', withheld: ['#', '# lawsuit', '# court'], kept: ['# mergers', '# deal', '# deals'] },
  { recorded: '# mergers', withheld: ['#', '# lawsuit'], kept: ['# merger news'] },
  { recorded: '# merger vote', withheld: ['# vote', '# lawsuit vote'], kept: ['# merger', '# merger ballot'] },
  { recorded: '# merger vote, # merger deal', withheld: ['# lawsuit vote, # lawsuit deal'], kept: [] },
  { recorded: '# tax', withheld: ['# lawsuit'], kept: ['# taxes'] },
])('however long its name, $recorded is covered only while its topic is kept', async ({ recorded, withheld, kept }) => {
  const asking = (queries, skill = 0.1) => ({ params: { queries: queries.split(', '), skill } });
  const candidates = [...withheld, ...kept].map((queries, at) => [`c${at}`, asking(queries)]);
  const study = await multihopStudy({ base: asking(recorded, 0), ...Object.fromEntries(candidates) });
  study.web.extra = (id) =>
    ['Merger vote', 'Merger deal', 'Merger tax'].map((title, at) => ({
      url: `https://example.com/${id}/${at}`,
      title,
      text: `pilot${id} went to court.`,
    }));
  await study.record();
  expect((await study.replay()).comparisons).toMatchObject([
    ...withheld.map(() => ({ ...WITHHELD, support: { coverage: { candidate: 0 } } })),
    ...kept.map(() => ({ verdict: 'better' })),
  ]);
});

test('attribute says when the pool served a mixture of two sides that were topped up', async () => {
  const steps = { params: { way: 'steps' } };
  const study = await recorded({ both: { ...steps, prompt: 'No effect.' }, steps });
  await study.replay();
  await study.replay({}, { topUp: true, configs: ['base', 'both'] });
  const { scope, warnings } = await attribute(study.scenario, { from: 'base', to: 'both' });
  expect([scope, warnings[0]]).toEqual(['same-documents', expect.stringContaining('The shares may be wrong')]);
});
