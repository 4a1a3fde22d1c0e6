import { expect, test } from 'vitest';
import { urlsIn } from '../../../src/analysis/diagnostics/citations.ts';
import { Vocabulary } from '../../../src/analysis/diagnostics/overlap.ts';
import { sourceOf, summariseSupport, supportOf } from '../../../src/analysis/diagnostics/rationale-support.ts';
import { trial } from './panel-run.ts';

const vocabulary = new Vocabulary();
const bagOf = (text) => vocabulary.bagOf(text);

test('TF-IDF and Jaccard match values worked out apart', () => {
  const [text, ...documents] = ['Rates rose and rates held', 'rates held in June', 'prices rose'].map(bagOf);
  expect(vocabulary.overlaps(text, documents)).toEqual([
    { tfidf: expect.closeTo(0.4619049724336704, 12), jaccard: 2 / 6 },
    { tfidf: expect.closeTo(0.2177440921810891, 12), jaccard: 1 / 5 },
  ]);
  expect(vocabulary.overlaps(bagOf('...'), [bagOf('')])).toEqual([{ tfidf: 0, jaccard: 0 }]);
});

test.each([
  ['See https://a.test/x.', ['https://a.test/x']],
  ['(see https://a.test/b_(c)), then', ['https://a.test/b_(c)']],
  ['[one](https://a.test/1)[two](https://a.test/2)', ['https://a.test/1', 'https://a.test/2']],
  ['出典：https://a.test/記事。次に', ['https://a.test/記事']],
])('finds the URLs in %s', (text, urls) => {
  expect(urlsIn(text)).toEqual(urls);
});

test('a cited URL counts as served however it is spelled, and wherever the trial could have read it', () => {
  const sources = [
    sourceOf(vocabulary, 'https://www.a.test/story/?utm_source=x', 'The permit came. More at https://b.test/linked'),
  ];
  const rationale =
    'See http://a.test/story#top, https://b.test/linked, https://c.test/rules and https://a.test/story/2.';
  const details = { sources: ['https://a.test/story', 'https://d.test/made-up', 7] };
  expect(supportOf(vocabulary, { rationale, details }, sources, 'Resolves by https://c.test/rules')).toMatchObject({
    cited: 5,
    unserved: ['https://a.test/story/2', 'https://d.test/made-up'],
  });
});

test('a quotation scores 1, an unrelated rationale 0, and one with no documents is not averaged in', () => {
  const sources = [
    sourceOf(vocabulary, 'https://a.test', '許可が下りた'),
    sourceOf(vocabulary, 'https://b.test', 'a strike began'),
  ];
  const judged = [
    ['q0', '許可が下りた https://a.test', sources],
    ['q1', 'my gut says so', sources],
    ['q2', 'a strike began', []],
  ].map(([question, rationale, served]) => [
    trial({ question }),
    supportOf(vocabulary, { rationale, details: null }, served, ''),
  ]);
  const supports = new Map(judged.map(([{ id }, support]) => [id, support]));
  expect(summariseSupport('c', 'members', [...judged.map(([each]) => each), trial({})], supports)).toMatchObject({
    ...{
      rationales: 3,
      of: 4,
      withoutDocuments: 1,
      tfidf: expect.closeTo(0.5, 12),
      jaccard: 0.5,
      citedUrls: 1,
      unservedUrls: 0,
    },
    weakest: [{ question: 'q1', tfidf: 0 }, { question: 'q0' }],
  });
});
