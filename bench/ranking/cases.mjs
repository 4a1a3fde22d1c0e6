// The queries that the ranker is measured on. Each case is { kind, pool, query, score(order) }, where 1 is the ideal.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const discounted = (gains) => gains.slice(0, 10).reduce((sum, gain, rank) => sum + gain / Math.log2(rank + 2), 0);
const wordsOf = (text) => text.toLowerCase().match(/\p{L}{4,}/gu) ?? [];

/** One slip in every second word of five letters or more. */
function misspell(query, chance) {
  let seen = 0;
  return query.replace(/\p{L}{5,}/gu, (word) => {
    if (seen++ % 2) return word;
    const at = Math.floor(chance.uniform() * (word.length - 1));
    const [a, b] = [word[at], word[at + 1]];
    return word.slice(0, at) + chance.pick([b + a, b, a + a + b, `x${b}`]) + word.slice(at + 2);
  });
}

const reorder = (query, chance) => chance.shuffle(query.split(' ')).join(' ');

function shorten(query, chance) {
  const words = chance.shuffle(query.split(' '));
  return `latest ${words.slice(0, Math.ceil(words.length * 0.7)).join(' ')} analysis`;
}

function poolOf(searches) {
  const documents = [...new Map(searches.flatMap((search) => search.documents).map((doc) => [doc.url, doc])).values()];
  const indexOf = new Map(documents.map(({ url }, index) => [url, index]));
  const resultsOf = (search) => [...new Set(search.documents.map(({ url }) => indexOf.get(url)))];
  return { documents, searches: searches.map((search) => ({ ...search, results: resultsOf(search) })) };
}

/** The words that best tell a document from the rest of its pool, by term frequency over document frequency. */
function keywordsOf(pool) {
  const words = pool.documents.map(({ text }) => wordsOf(text));
  const holders = new Map();
  for (const word of words.flatMap((all) => [...new Set(all)])) holders.set(word, (holders.get(word) ?? 0) + 1);
  return (index, count) => {
    const weights = new Map();
    for (const word of words[index]) weights.set(word, (weights.get(word) ?? 0) + 1 / holders.get(word));
    return [...weights.keys()]
      .sort((a, b) => weights.get(b) - weights.get(a))
      .slice(0, count)
      .join(' ');
  };
}

function* aimedCases(pool, search, keywords, chance) {
  const target = chance.pick(search.results.slice(Math.ceil(search.results.length / 2)));
  if (target === undefined) return;
  const { title, text } = pool.documents[target];
  const words = text.split(/\s+/);
  const start = Math.floor(chance.uniform() * Math.max(0, words.length - 8));
  const queries = {
    'its title': title,
    'eight words in a row': words.slice(start, start + 8).join(' '),
    'one keyword': keywords(target, 1),
    'three keywords, misspelt': misspell(keywords(target, 3), chance),
    'a recorded query and two keywords': `${search.query} ${keywords(target, 2)}`,
  };
  const score = (order) => Number(order.slice(0, 3).includes(target));
  for (const [kind, query] of Object.entries(queries)) if (query) yield { kind: `aimed: ${kind}`, pool, query, score };
}

/** Real searches, three questions to a pool. `half` 0 is for tuning and 1 for reporting; they share no question. */
export function* botRunCases(folder, half, chanceFor) {
  const read = (name) => readFileSync(join(folder, name), 'utf8').trim().split('\n').map(JSON.parse);
  const [searches, others] = [read('searches.jsonl'), read('other-queries.jsonl')];
  const ids = read('questions.jsonl').flatMap(({ id }, row) => (row % 2 === half ? id : []));
  for (let first = 0; first < ids.length; first += 3) {
    const mixed = ids.slice(first, first + 3);
    const pool = poolOf(searches.filter(({ question }) => mixed.includes(question)));
    const keywords = keywordsOf(pool);
    for (const search of pool.searches.filter(({ results }) => results.length > 0)) {
      const chance = chanceFor(search.question, search.query);
      // The live answer is the ideal, graded from 2 for its first result down to 1 for its last.
      const gains = new Map(search.results.map((index, rank) => [index, 2 - rank / search.results.length]));
      const score = (order) =>
        discounted(order.map((index) => gains.get(index) ?? 0)) / discounted([...gains.values()]);
      for (const [kind, reword] of Object.entries({
        misspelt: misspell,
        reordered: reorder,
        'cut and padded': shorten,
      })) {
        yield { kind: `real: ${kind}`, pool, query: reword(search.query, chance), score };
      }
      for (let draw = 0; draw < 3; draw++) yield* aimedCases(pool, search, keywords, chance);
    }
    // No live answer exists for these, so any document recorded for the same question counts as relevant.
    for (const { question, queries } of others.filter(({ question }) => mixed.includes(question))) {
      const own = new Set(pool.searches.flatMap((search) => (search.question === question ? search.results : [])));
      const score = (order) =>
        discounted(order.map((index) => Number(own.has(index)))) / discounted([...own].map(() => 1));
      for (const query of queries) yield { kind: "real: the bot's other queries", pool, query, score };
    }
  }
}

/** Four topics to a pool. An article is relevant if it is truly on the topic; `live` is the engine's own score. */
export function* simulatedCases(seed, { chanceFor, createWorld, searchWorld, TOPICS }) {
  const world = createWorld({ seed });
  for (const venture of world) {
    const chance = chanceFor(seed, venture.town, 'queries');
    const subject = /the (.+) open/.exec(venture.question.text)[1];
    const wordings = TOPICS.map(({ words }) => chance.shuffle(words));
    const search = (query) => ({ query, documents: searchWorld(world, query, 0).slice(0, 10) });
    const pool = poolOf(wordings.map(([word]) => search(`${subject} ${word} news`)));
    const broad = poolOf([{ query: `${subject} news`, documents: searchWorld(world, subject, 0) }]);
    for (const [topic, [recorded, synonym]] of wordings.entries()) {
      const gainOf = (article) => Number(article.topic === TOPICS[topic].name);
      const ideal = discounted(
        venture
          .articles()
          .filter((article) => article.day <= 0 && gainOf(article))
          .map(gainOf),
      );
      const quality = (articles) => discounted(articles.map(gainOf)) / ideal;
      const [reworded, paraphrase] = [`${recorded} status of ${subject}`, `${subject} ${synonym} update`];
      // The live engine gets the query spelt correctly.
      const measured = (kind, from, query, typed = query) => ({
        kind,
        pool: from,
        query: typed,
        score: (order) => quality(order.map((index) => from.documents[index])),
        live: quality(search(query).documents),
      });
      yield measured('simulated: reworded and misspelt', pool, reworded, misspell(reworded, chance));
      yield measured('simulated: a synonym for the topic', pool, paraphrase);
      const isInTitle = pool.documents.some(({ title }) => wordsOf(title).includes(synonym));
      yield measured(`simulated: of those, ${isInTitle ? 'one that a' : 'one that no'} title uses`, pool, paraphrase);
      yield measured('simulated: a topic that no recorded query asked for', broad, paraphrase);
    }
  }
}

/** For each kind of case: how many, and the ranker's total score over the live or ideal total. */
export function measure(cases, createRanker) {
  const rankers = new Map();
  const totals = {};
  for (const { kind, pool, query, score, live = 1 } of cases) {
    if (!rankers.has(pool)) rankers.set(pool, createRanker(pool));
    totals[kind] ??= { queries: 0, ours: 0, live: 0 };
    totals[kind].queries++;
    totals[kind].ours += score(rankers.get(pool).rank(query));
    totals[kind].live += live;
  }
  return Object.entries(totals).map(([kind, { queries, ours, live }]) => ({ kind, queries, share: ours / live }));
}
