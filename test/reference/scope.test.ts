// Ways of searching whose frozen verdict, if issued, is not the live one. bench/scope.mjs measures many more.
import { expect, onTestFinished, test } from 'vitest';
import { multihop } from '../../bench/scope/multihop.mjs';
import { startStudy } from '../../bench/scope/study.mjs';
import { record, replay } from '../../src/index.ts';
import { workspace } from '../support/workspace.ts';

test.each([
  ['question', 'steps', 'better'],
  ['question', 'model', 'better'],
  ['question', 'first four words', 'worse'],
  ['question', 'question with an unrelated word in 100%', 'worse'],
  ['question less a word in 100%', 'question', 'better'],
])('%s, then %s: no verdict from the pool, and the live one after a top-up', async (from, to, verdict) => {
  const { scenario, stop } = await startStudy(multihop(0));
  onTestFinished(stop);
  const { path } = workspace();
  const names = [`${from}/plain`, `${to}/plain`];
  const [live] = (await record(scenario(path('live.db'), names), { configs: names })).comparisons;
  expect(live).toMatchObject({ verdict, scope: 'as-live' });

  const study = scenario(path('frozen.db'), names);
  await record(study);
  expect((await replay(study)).comparisons[0]).toMatchObject({
    verdict: 'inconclusive',
    support: { doubt: 'searches' },
  });
  const [toppedUp] = (await replay(study, { topUp: true })).comparisons;
  expect(toppedUp).toMatchObject({ verdict, scope: 'as-live', difference: live.difference });
});

test('light padding keeps its verdict, and padding that moves the live score is not called equivalent', async () => {
  const { scenario, stop } = await startStudy(multihop(0));
  onTestFinished(stop);
  const [light, heavy] = ['question, padded for news', 'question, padded with a request'];
  const names = ['question/plain', `${light}/plain`, `${heavy}/plain`, `${heavy}/sharper`];
  const study = scenario(workspace().path('frozen.db'), names);
  await record(study);
  const { comparisons } = await replay(study);
  expect(comparisons.map(({ verdict }) => verdict)).toEqual(['equivalent', 'inconclusive', 'better']);
  const toppedUp = await replay(study, { topUp: true, configs: [names[0], names[2]] });
  expect(toppedUp.comparisons).toMatchObject([{ verdict: 'worse', scope: 'as-live' }]);
});

test.each(['steps, padded with a request', 'steps, padded for sources', 'steps, padded politely'])(
  'a recording of %s, full of what the padding fetched, does not call dropping it equivalent',
  async (padded) => {
    const { scenario, stop } = await startStudy(multihop(0));
    onTestFinished(stop);
    const study = scenario(workspace().path('frozen.db'), [`${padded}/plain`, 'steps/plain']);
    await record(study);
    expect((await replay(study)).comparisons).toMatchObject([{ verdict: 'inconclusive', withheld: true }]);
    expect((await replay(study, { topUp: true })).comparisons).toMatchObject([{ verdict: 'better' }]);
  },
);

test.each([
  ['model', 'model, paraphrased with synonyms'],
  ['steps', 'steps, paraphrased in grammar'],
  ['steps, padded with keywords', 'steps'],
])('%s, then %s: a light rewording keeps its verdict', async (from, to) => {
  const { scenario, stop } = await startStudy(multihop(0));
  onTestFinished(stop);
  const study = scenario(workspace().path('frozen.db'), [`${from}/plain`, `${to}/plain`]);
  await record(study);
  expect((await replay(study)).comparisons).toMatchObject([{ verdict: 'equivalent', scope: 'same-documents' }]);
  expect((await replay(study, { topUp: true })).comparisons).toMatchObject([{ verdict: 'equivalent' }]);
});
