// How often a rewording with no true effect gets a verdict in pool mode: node bench/rewording.mjs [worlds]
// It follows simulatedAgent in memory, with no HTTP and no recording, to afford many worlds.
import { createRanker } from '../build/evidence/ranking/ranker.js';
import { compareForecasts } from '../build/scoring/compare-forecasts.js';
import { mean } from '../build/scoring/moments.js';
import { chatApi } from '../build/simulation/chat-api.js';
import { standIn, startDemo } from '../build/simulation/index.js';
import { searchWorld } from '../build/simulation/search-engine.js';
import { createWorld } from '../build/simulation/world.js';

const worlds = Number(process.argv[2] ?? 40);
const { baseline, reworded } = (await startDemo()).scenario.configs;

async function forecast(chat, { text }, prompt, search) {
  const members = [];
  for (let seed = 0; seed < baseline.members; seed++) {
    const ask = async (content) => {
      const messages = [
        { role: 'system', content: prompt },
        { role: 'user', content: `${text}\n\n${content}` },
      ];
      return (await chat({ model: baseline.model, seed, messages })).choices[0].message.content;
    };
    const articles = (await ask('Write two search queries, one a line.')).split('\n').flatMap(search);
    const read = articles.map((article) => article.text).join('\n');
    members.push(Number((await ask(`${read}\n\nEnd with "Probability: " and a number from 0 to 1.`)).split(': ')[1]));
  }
  return mean(members);
}

async function liveThenPooled(chat, venture) {
  const recorded = new Map();
  const live = (query) => recorded.set(query, searchWorld([venture], query, 0).slice(0, 5)).get(query);
  const first = await forecast(chat, venture.question, baseline.prompt, live);
  const documents = [...new Set([...recorded.values()].flat())];
  const searches = [...recorded].map(([query, found]) => ({
    query,
    results: found.map((one) => documents.indexOf(one)),
  }));
  const { rank } = createRanker({ documents, searches });
  const pooled = (query) =>
    recorded.get(query) ??
    rank(query)
      .slice(0, 5)
      .map((index) => documents[index]);
  return [first, await forecast(chat, venture.question, reworded.prompt, pooled)];
}

const tests = [];
for (let seed = 1; seed <= worlds; seed++) {
  const [world, chat] = [createWorld({ seed }), chatApi(standIn, seed)];
  const pairs = await Promise.all(world.map((venture) => liveThenPooled(chat, venture)));
  const outcomes = world.map(({ question }) => question.outcome);
  tests.push(...compareForecasts({ outcomes, baseline: pairs.map(([a]) => a), candidates: [pairs.map(([, b]) => b)] }));
}
const called = tests.filter(({ verdict }) => verdict === 'better' || verdict === 'worse').length;
const difference = mean(tests.map((test) => test.difference)).toFixed(4);
console.log(`${called} false verdicts in ${worlds} simulated worlds; mean Brier difference ${difference}`);
