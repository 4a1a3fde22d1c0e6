// Ways to search the simulated world, whose engine knows synonyms and each article's true topic.
import { chanceFor } from '../../build/simulation/chance.js';
import { readDocuments } from '../../build/simulation/index.js';
import { TOPICS } from '../../build/simulation/lexicon.js';
import { searchWorld } from '../../build/simulation/search-engine.js';
import { createWorld } from '../../build/simulation/world.js';
import { TOPIC_QUERIES } from './habits.mjs';

const topics =
  (from, to, query = (subject, words) => `${subject} ${words[0]}`) =>
  (subject) =>
    TOPICS.slice(from, to).map(({ words }) => query(subject, words));
const ending = (text) => topics(0, 2, (subject, words) => `${subject} ${words[0]} ${text}`);

/** Each is named after its kind, and is tried on each of `REWORDED`. */
const REWORDINGS = {
  reordered: (subject, words) => `${words[0]} ${subject}`,
  padded: (subject, words) => `${subject} ${words[0]} latest news`,
  paraphrased: (subject, words) => `${subject} ${words[1]}`,
  'paraphrased freely': (subject, words) => `${subject} ${chanceFor(subject, words[0]).pick(words)} outlook`,
  ...TOPIC_QUERIES,
};
const REWORDED = { 'two topics': [0, 2], 'four topics': [0, 4], 'other topics': [2, 4] };
const rewordings = Object.entries(REWORDED).flatMap(([from, range]) =>
  Object.entries(REWORDINGS).map(([how, query]) => ({ from, how, way: topics(...range, query) })),
);

const WAYS = {
  'two topics': topics(0, 2),
  'one topic': topics(0, 1),
  'four topics': topics(0, 4),
  'other topics': topics(2, 4),
  broad: (subject) => [subject],
  'for records': ending('official filing audit'),
  'for rumours': ending('anonymous post rumour'),
  ...Object.fromEntries(rewordings.map(({ from, how, way }) => [`${from}, ${how}`, way])),
};

const READERS = { credulous: '', careful: 'Weigh how reliable each source is.' };

export function simulated(seed, size = 150) {
  const world = createWorld({ seed, questions: size });
  const self = {
    name: `simulated ${seed}`,
    day: 0,
    questions: world.map(({ question }) => question),
    engine: (query, count) => searchWorld(world, query, self.day).slice(0, count),
    async search(way, { text }, search) {
      for (const query of WAYS[way](/Will the (.*) open by/.exec(text)[1])) await search(query);
    },
    forecast: (reader, _, results) =>
      readDocuments(results.map(({ content }) => content).join('\n'), READERS[reader]).probability,
    readers: Object.keys(READERS),
    changes: [
      ...['one topic', 'four topics', 'other topics', 'broad', 'for records', 'for rumours'].map((way) => [
        'two topics',
        way,
      ]),
      ['broad', 'four topics'],
    ],
    rewordings: rewordings.map(({ from, how }) => [from, `${from}, ${how}`]),
  };
  return self;
}
