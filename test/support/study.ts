import Database from 'better-sqlite3';
import { compare, record, replay } from '../../src/index.ts';
import { chatReply, loopback, tavilyReply } from './loopback.ts';
import { workspace } from './workspace.ts';

export const questions = (count) =>
  Array.from({ length: count }, (_, at) => ({
    id: `q${at + 1}`,
    text: `Will event ${at + 1} happen?`,
    outcome: at % 2,
  }));

export const post = (url, body, init = {}) =>
  fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body), ...init });

/** A scenario run in this process, on a recording of its own. Each call may override parts of the scenario. */
export function study(base) {
  const folder = workspace();
  const recording = folder.path('study.db');
  const scenario = (overrides = {}) => ({
    questions: questions(1),
    configs: { base: {} },
    recording,
    ...base,
    ...overrides,
  });
  return {
    ...folder,
    recording,
    record: (overrides = {}, options = {}) => record(scenario(overrides), options),
    replay: (overrides = {}, options = {}) => replay(scenario(overrides), options),
    compare: (options = {}) => compare(recording, options),
    sql(query) {
      const db = new Database(recording, { readonly: true });
      const rows = db.prepare(query).all();
      db.close();
      return rows;
    },
  };
}

/**
 * Runs `ask` in a trial while recording, stops the server, and runs it again in a replay. `live` is what the recorded
 * trial got, and `replayed` what the replay got.
 */
export async function roundTrip(server, ask, scenario = {}) {
  const results = [];
  const pipeline = async (input) => {
    results.push(await ask(input));
    return 0.5;
  };
  const trip = study({ pipeline, ...scenario });
  const recorded = await trip.record();
  await server.stop();
  const [live] = results.splice(0);
  const report = await trip.replay({}, { offline: true });
  return { ...trip, live, replayed: results[0], recorded, report };
}

/** A search server and a model server, with clients for both. The model's answers differ from call to call. */
export async function services({ search: onSearch, model: onModel } = {}) {
  const documentsFor = (query) =>
    [1, 2, 3].map((rank) => ({
      url: `https://news.example/${encodeURIComponent(query)}/${rank}`,
      title: `${query} ${rank}`,
      text: `Report ${rank} on ${query}.`,
    }));
  const searchServer = await loopback(
    async (request, response) =>
      (await onSearch?.(request, response)) ?? tavilyReply(request.json.query, documentsFor(request.json.query)),
  );
  const modelServer = await loopback(
    async (request, response) =>
      (await onModel?.(request, response)) ??
      chatReply((((modelServer.requests.indexOf(request) * 37) % 89) + 5) / 100, request.json.model),
  );
  return {
    searchServer,
    modelServer,
    evidence: { sources: [{ provider: 'tavily', origin: searchServer.origin }] },
    search: async (query, options = {}) =>
      (await (await post(`${searchServer.origin}/search`, { query, ...options })).json()).results,
    chat: async (content, { model = 'small', system = 'Be brief.', ...options } = {}) => {
      const messages = [
        { role: 'system', content: system },
        { role: 'user', content },
      ];
      const reply = await (
        await post(`${modelServer.origin}/v1/chat/completions`, { model, messages, ...options })
      ).json();
      return Number(reply.choices[0].message.content);
    },
  };
}

export const reasons = (report) => report.configs.flatMap((config) => config.reasons).join('\n');
export const warnings = (report) =>
  [...report.warnings, ...report.configs.flatMap((config) => config.warnings)].join('\n');
