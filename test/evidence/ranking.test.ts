import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { measure, simulatedCases } from '../../bench/ranking/cases.mjs';
import { createRanker } from '../../src/evidence/ranking/ranker.ts';
import { queryTermsOf, termsOf } from '../../src/evidence/ranking/terms.ts';
import { chanceFor } from '../../src/simulation/chance.ts';
import { TOPICS } from '../../src/simulation/lexicon.ts';
import { searchWorld } from '../../src/simulation/search-engine.ts';
import { createWorld } from '../../src/simulation/world.ts';

const document = (text, index) => ({ url: `https://a.example/${index}`, title: null, text, published: null });

/** A ranker over searches given as { query: texts }; it answers with texts. */
function rankerOver(searches) {
  const texts = [...new Set(Object.values(searches).flat())];
  const ranker = createRanker({
    documents: texts.map(document),
    searches: Object.entries(searches).map(([query, found]) => ({
      query,
      results: found.map((text) => texts.indexOf(text)),
    })),
  });
  return {
    rank: (query) => ranker.rank(query).map((index) => texts[index]),
    fixed: () => ranker.fixed().map((index) => texts[index]),
  };
}

const FILLER = Array.from({ length: 12 }, (_, n) => `Central bank rates note number ${n}`);
const RATES = ['Policy makers hold steady', 'Markets expect a cut', 'Minutes show a split'];
const HARVEST = ['Drought shrinks the crop', 'Silos stand half empty', 'Farmers ask for aid'];
const twoTopics = rankerOver({ 'central bank interest decision': RATES, 'wheat harvest forecast': HARVEST });

test.each([
  ['reordered', 'forecast harvest wheat'],
  ['misspelt', 'wehat harvst forcast'],
  ['inflected', 'harvests forecasting'],
  ['with operators', 'wheat harvest site:bank.example -interest -central after:2024-01-01'],
])('a query that is %s gets the recorded search that it resembles, in order', (_, query) => {
  expect(twoTopics.rank(query)).toEqual([...HARVEST, ...RATES]);
});

test('a paraphrase that shares no word with a recorded query reaches all of its results through one', () => {
  expect(twoTopics.rank('crop drought').slice(0, 3)).toEqual(HARVEST);
});

test('a word that no recorded query held lifts its document from the bottom', () => {
  const aimed = 'Central bank rates and the zeppelin subsidy';
  const ranker = rankerOver({ 'central bank rates': [...FILLER, aimed] });
  expect(ranker.rank('central bank rates').at(-1)).toBe(aimed);
  expect(ranker.rank('central bank rates zeppelin').slice(0, 3)).toContain(aimed);
  expect(ranker.rank('zepelin')[0]).toBe(aimed);
});

test.each([
  ['Chinese', '日本银行宣布上调利率以抑制通货膨胀', '通货膨胀'],
  ['Japanese', '東京で大きな地震が発生しました', '地震の情報'],
  ['Korean', '한국은행이 기준금리를 동결했다', '기준금리 전망'],
  ['Thai', 'ธนาคารกลางขึ้นอัตราดอกเบี้ยอีกครั้ง', 'ดอกเบี้ย'],
  ['Russian', 'Центробанк повысил ключевую ставку', 'КЛЮЧЕВАЯ СТАВКА'],
  ['Arabic', 'رفع البَنْك سعر الفَائِدَة', 'الفائدة'],
  ['Hindi', 'रिज़र्व बैंक ने ब्याज दर बढ़ाई', 'ब्याज दर'],
  ['French', "L'été le plus chaud à Orléans", 'ete orleans'],
  ['punctuated English', 'The U.S. reports COVID-19 cases', 'US "covid 19" (NEAR*'],
])('finds a document in %s', (_, text, query) => {
  expect(rankerOver({ 'central bank rates': [...FILLER, text] }).rank(query)[0]).toBe(text);
});

describe('terms', () => {
  test('leave out highlighting', () => {
    expect(termsOf('<span class="searchmatch">Oil</span> &amp; gas < 5')).toEqual(['oil', 'gas', '5']);
  });
  test('keep a hyphenated word and a negative number in a query', () => {
    expect(queryTermsOf('covid-19 OR flu -5 -jobs')).toEqual(['covid', '19', 'flu', '5']);
  });
});

test('the fixed order, and a query with no known word, take each search in turn', () => {
  const interleaved = RATES.flatMap((text, rank) => [text, HARVEST[rank]]);
  expect(twoTopics.fixed()).toEqual(interleaved);
  expect(twoTopics.rank('???')).toEqual(interleaved);
});

test('reads titles, addresses and pages, and the start of a huge document', () => {
  const documents = FILLER.map(document);
  documents[5].title = 'Aardvark';
  documents[6].url = 'https://a.example/buffalo-count';
  documents[7].page = 'All about the cheetah';
  documents[8].text = `dingo ${'padding '.repeat(130_000)}`;
  const ranker = createRanker({ documents, searches: [{ query: 'rates', results: [...documents.keys()] }] });
  expect(['aardvark', 'buffalo', 'cheetah', 'dingo'].map((query) => ranker.rank(query)[0])).toEqual([5, 6, 7, 8]);
});

test('any pool and query give every document once, in the same order whatever was asked before', () => {
  const text = fc.oneof(fc.lorem(), fc.string({ unit: 'binary' }));
  const searches = fc.array(fc.record({ query: text, results: fc.array(fc.nat()) }), { maxLength: 4 });
  fc.assert(
    fc.property(fc.array(text), searches, text, text, (texts, recorded, query, earlier) => {
      const within = (results) => (texts.length > 0 ? results.map((index) => index % texts.length) : []);
      const pool = {
        documents: texts.map(document),
        searches: recorded.map((s) => ({ ...s, results: within(s.results) })),
      };
      const used = createRanker(pool);
      used.rank(earlier).reverse();
      expect(used.rank(query)).toEqual(createRanker(pool).rank(query));
      expect(used.rank(query).sort((a, b) => a - b)).toEqual([...texts.keys()]);
    }),
  );
});

test('keeps the live quality in a simulated world that it was not tuned on', () => {
  const rows = measure(simulatedCases(1, { chanceFor, createWorld, searchWorld, TOPICS }), createRanker);
  const share = (kind) => rows.find((row) => row.kind.includes(kind)).share;
  expect(share('reworded and misspelt')).toBeGreaterThan(0.95);
  // A synonym that no recorded query held falls short of 95%, as docs/evidence.md reports. This holds what we have.
  expect(share('synonym')).toBeGreaterThan(0.85);
});
