// Ways to search Wikipedia passages for multi-hop questions, with BM25 as the live engine.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chanceFor } from '../../build/simulation/chance.js';
import { QUERIES } from './habits.mjs';

const folder = process.env.SAMEFACTS_REFERENCE ?? fileURLToPath(new URL('../../../shared/reference', import.meta.url));
const read = (name) =>
  readFileSync(join(folder, 'multihop-web', name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const tokens = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

function bm25(passages) {
  const postings = new Map();
  const lengths = passages.map(({ title, text }, at) => {
    const words = tokens(`${title} ${text}`);
    for (const word of words) {
      const counts = postings.get(word) ?? postings.set(word, new Map()).get(word);
      counts.set(at, (counts.get(at) ?? 0) + 1);
    }
    return words.length;
  });
  const usual = lengths.reduce((a, b) => a + b) / lengths.length;
  return (query, count) => {
    const scores = new Float64Array(passages.length);
    for (const word of [...new Set(tokens(query))].sort()) {
      const counts = postings.get(word) ?? new Map();
      const rarity = Math.log(1 + (passages.length - counts.size + 0.5) / (counts.size + 0.5));
      for (const [at, times] of counts)
        scores[at] += (rarity * times * 2.2) / (times + 1.2 * (0.25 + (0.75 * lengths[at]) / usual));
    }
    const best = [];
    for (const [at, score] of scores.entries()) {
      if (score <= (best.length < count ? 0 : scores[best.at(-1)])) continue;
      best.push(at);
      best.sort((a, b) => scores[b] - scores[a]).splice(count);
    }
    return best.map((at) => ({ url: `https://wiki.example/${passages[at].id}`, ...passages[at] }));
  };
}

const SYNONYMS = {
  film: 'movie',
  country: 'nation',
  city: 'town',
  begin: 'start',
  located: 'situated',
  author: 'writer',
  spouse: 'partner',
  performer: 'artist',
  founded: 'established',
  called: 'named',
  also: 'too',
  both: 'each',
  released: 'issued',
};
const words = (text) => text.replace(/\?$/, '').split(' ');
const longest = (text) => words(text).reduce((best, word) => (word.length > best.length ? word : best));
const each =
  (queries, reword = (query) => query) =>
  async (row, search) => {
    for (const query of queries(row)) await search(reword(query));
  };
const question = (row) => [row.question];
const steps = (row) => (row.steps.length > 0 ? row.steps.map(({ query }) => query) : question(row));
const model = (trial) => (row) => (row.llm_queries[trial]?.length > 0 ? row.llm_queries[trial] : question(row));
const withSynonyms = (query) =>
  words(query)
    .filter((word) => !/^(the|a|an)$/i.test(word))
    .map((word) => SYNONYMS[word] ?? word)
    .join(' ');

const UNRELATED = 'river mayor album budget climate coach novel anthem'.split(' ');
/** Changes of one word, which look as slight as a paraphrase. */
const SLIPS = {
  'with an unrelated word': (query) => query.replace(longest(query), chanceFor(query).pick(UNRELATED)),
  'less a word': (query) => query.replace(longest(query), '').trim() || query,
};

/** Each is named after its kind, and is tried on each of `REWORDED`. */
const REWORDINGS = {
  reordered: (query) => chanceFor(query).shuffle(words(query)).join(' '),
  'padded with a request': (query) => `please find information about ${query}`,
  'padded for sources': (query) => `${query} background reference source`,
  'padded for news': (query) => `${query} latest news`,
  'padded for the site': (query) => `${query} wikipedia`,
  paraphrased: withSynonyms,
  ...QUERIES,
};
const REWORDED = { question, steps, model: model('reflexion/1') };
const rewordings = Object.entries(REWORDED).flatMap(([from, queries]) =>
  Object.entries(REWORDINGS).map(([how, reword]) => ({ from, how, way: each(queries, reword) })),
);
const slips = Object.entries(REWORDED).flatMap(([from, queries]) =>
  Object.entries(SLIPS).flatMap(([how, change]) =>
    [15, 40, 100].map((percent) => ({
      from,
      name: `${from} ${how} in ${percent}%`,
      way: (row, search) =>
        each(queries, chanceFor(row.id).uniform() * 100 < percent ? change : undefined)(row, search),
    })),
  ),
);

const WAYS = {
  question: each(question),
  steps: each(steps),
  'question and steps': each((row) => [...new Set([row.question, ...steps(row)])]),
  'first step': each((row) => steps(row).slice(0, 1)),
  model: each(model('reflexion/1')),
  reflected: each(model('reflexion/2')),
  'first four words': each(question, (query) => words(query).slice(0, 4).join(' ')),
  'first half': each(question, (query) =>
    words(query)
      .slice(0, words(query).length / 2)
      .join(' '),
  ),
  names: each(
    question,
    (query) =>
      words(query)
        .slice(1)
        .filter((word) => /^\p{Lu}/u.test(word))
        .join(' ') || query,
  ),
  'long words': each(
    question,
    (query) =>
      words(query)
        .filter((word) => word.length > 6)
        .join(' ') || query,
  ),
  'with the answer': each((row) => [`${row.question} ${row.references[0]}`]),
  'fifteen results': (row, search) => search(row.question, 15),
  'two results': (row, search) => search(row.question, 2),
  ...Object.fromEntries(slips.map(({ name, way }) => [name, way])),
  ...Object.fromEntries(rewordings.map(({ from, how, way }) => [`${from}, ${how}`, way])),
};

/** The probability that each reader gives the true outcome, from the share of the needed passages that it has. */
const READERS = {
  plain: (found) => (found === 1 ? 0.9 : 0.5),
  sharper: (found) => (found === 1 ? 0.9 : 0.5 + 0.3 * found),
};

/** `part` 0 is every second question from the first, and 1 the others. */
export function multihop(part) {
  const rows = read('questions.jsonl').filter((_, at) => at % 2 === part);
  const byId = new Map(rows.map((row, at) => [row.id, { ...row, outcome: at % 2 }]));
  return {
    name: 'multi-hop',
    questions: [...byId.values()].map(({ id, question, outcome }) => ({ id, text: question, outcome })),
    engine: bm25(read('corpus.jsonl')),
    search: (way, { id }, search) => WAYS[way](byId.get(id), search),
    forecast(reader, { id }, results) {
      const { gold, outcome } = byId.get(id);
      const found = gold.filter((passage) => results.some(({ url }) => url.endsWith(passage))).length / gold.length;
      return outcome ? READERS[reader](found) : 1 - READERS[reader](found);
    },
    readers: Object.keys(READERS),
    changes: [
      ...[
        'steps',
        'question and steps',
        'model',
        'first four words',
        'first half',
        'names',
        'long words',
        'with the answer',
        'fifteen results',
        'two results',
      ].map((way) => ['question', way]),
      ['model', 'reflected'],
      ['steps', 'first step'],
      ...slips.map(({ from, name }) => [from, name]),
    ],
    rewordings: rewordings.map(({ from, how }) => [from, `${from}, ${how}`]),
  };
}
