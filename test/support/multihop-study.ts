import { loopback, tavilyReply } from './loopback.ts';
import { post, study } from './study.ts';

export const SIZE = 40;
const subject = (id) => `harbour${id} pilot${id} tender${id}`;

/** Each way's queries. Only `steps` reaches the second of the two passages that a question needs. */
const WAYS = {
  question: (id) => [`${subject(id)} contract`],
  reworded: (id) => [`latest news contract ${subject(id).split(' ').reverse().join(' ')}`],
  paraphrased: (id) => [`${subject(id)} agreement`],
  steps: (id) => [`${subject(id)} contract`, `owner${id} birthplace${id}`],
  gossip: (id) => [`${subject(id)} celebrity gossip`],
  name: (id) => [`pilot${id}`],
  nameAndTopic: (id) => [`pilot${id} contract`],
  short: (id) => [`harbour${id}`],
};

/**
 * A study whose pipeline is surer of the truth the more of the needed passages it finds. `web.extra(id)` adds results
 * to every search, and a result that says "It is settled" gives the answer away. In `params.queries`, # is the subject.
 */
export async function multihopStudy(configs, scenario = {}) {
  const web = { extra: (_id) => [], fails: (_query) => false, page: undefined };
  const server = await loopback(({ json, url }, response) => {
    if (!json && web.page) return void response.setHeader('content-type', 'text/html').end(web.page);
    if (!json) return { page: url.pathname };
    if (web.fails(json.query)) return void response.writeHead(401).end('{}');
    const id = /q\d+/.exec(json.query)[0];
    const passage = (name, text) => ({
      url: `${server.origin}/${id}/${name}`,
      title: name,
      text,
      published: '2020-01-01',
    });
    const found = [
      json.query.includes('pilot') && passage('first', `${subject(id)} contract went to owner${id}. Needed.`),
      json.query.includes('owner') && passage('second', `owner${id} birthplace${id}. Needed.`),
      passage('other', `harbour${id} in winter.`),
    ];
    return tavilyReply(json.query, [...web.extra(id), ...found.filter(Boolean)]);
  });
  const questions = Array.from({ length: SIZE }, (_, at) => ({
    id: `q${at}`,
    text: `Is ${at} even?`,
    outcome: (at + 1) % 2,
  }));
  const code = { way: undefined, failsOnBoth: false };
  async function pipeline({ question: { id }, config: { params } }) {
    const { way = 'question', skill = 0, opens, queries, ...settings } = params;
    const results = [];
    for (const query of queries?.map((query) => query.replace('#', subject(id))) ?? WAYS[code.way ?? way](id)) {
      const body = { query, api_key: 'tvly-a-secret-key-123456', ...settings };
      results.push(...((await (await post(`${server.origin}/search`, body)).json()).results ?? []));
    }
    if (opens !== undefined) await (await fetch(results[opens].url)).text();
    const needed = new Set(results.filter(({ content }) => content.includes('Needed')).map(({ url }) => url)).size;
    if (code.failsOnBoth && needed === 2) return 0.5;
    const isSettled = results.some(({ content }) => content.includes('It is settled'));
    const at = Number(id.slice(1));
    const right = isSettled ? 0.99 : 0.4 + 0.2 * needed + skill + 0.01 * (at % 5);
    return at % 2 === 0 ? right : 1 - right;
  }
  const evidence = { sources: [{ provider: 'tavily', origin: server.origin }] };
  const base = { questions, pipeline, evidence, configs: { base: {}, ...configs }, ...scenario };
  const made = study(base);
  return { ...made, server, web, code, questions, evidence, scenario: { ...base, recording: made.recording } };
}
