// Writes a large simulated study straight into a recording, which is quicker than running its pipeline.

import { sha256 } from '../../build/domain/hash.js';
import { questionHash } from '../../build/domain/question.js';
import { DEFAULT_STUDY } from '../../build/domain/study.js';
import { emptyTally } from '../../build/domain/trial.js';
import { chanceFor } from '../../build/simulation/chance.js';

const CONFIGS = { careful: 1, terse: 0.8, thorough: 1.1, reworded: 1 };
const [MEMBERS, SEARCHES, RESULTS] = [3, 3, 10];
const NOW = '2026-02-01T00:00:00.000Z';

const letters = chanceFor('vocabulary');
const VOCABULARY = Array.from({ length: 20_000 }, () =>
  Array.from({ length: 3 + Math.floor(letters.uniform() * 6) }, () => letters.pick('etaoinshrdlucmfgpb')).join(''),
);
let state = 1;
/** Words drawn by Zipf's law: such text compresses no better than English, so the page gets no easy ride. */
function words(count) {
  return Array.from({ length: count }, () => {
    state = (state * 48271) % 2147483647;
    return VOCABULARY[Math.floor(VOCABULARY.length ** (state / 2147483647)) - 1];
  }).join(' ');
}

function addSearch(recording, question) {
  const query = words(7);
  const documents = Array.from({ length: RESULTS }, () => ({
    url: `https://${words(1)}.example/${words(6).replaceAll(' ', '-')}`,
    title: words(9),
    text: words(230),
    published: null,
  }));
  const results = documents.map(({ url, title, text }) => ({ url, title, content: text }));
  return recording.exchanges.add({
    ...{ question, query, documents, trial: null, kind: 'search', key: sha256(query), sample: '', provider: 'tavily' },
    ...{ method: 'POST', url: 'https://api.tavily.com/search', status: 200, requestHeaders: {}, responseHeaders: {} },
    ...{ model: null, failure: null, capturedAt: NOW, durationMs: 1 },
    requestBody: Buffer.from(JSON.stringify({ query })),
    responseBody: Buffer.from(JSON.stringify({ query, results })),
  });
}

const PREAMBLE = words(200);

/** The model is told the question and the opening of each search's results, and replies with its rationale. */
function addModelCall(recording, question, config, rationale) {
  const messages = [
    { role: 'system', content: `${PREAMBLE} Be ${config}.` },
    { role: 'user', content: `${question.text}\n\n${question.brief}` },
  ];
  const usage = { input: 900, cachedInput: 0, output: 150 };
  const [method, url, provider] = ['POST', 'https://api.openai.com/v1/chat/completions', 'openai-chat'];
  const { id } = recording.exchanges.add({
    ...{ question: question.id, trial: null, kind: 'model', key: sha256(rationale), sample: '0/0/0', query: null },
    ...{ method, url, provider, status: 200, requestHeaders: {}, responseHeaders: {}, documents: [] },
    model: { requested: 'stand-in', answeredAs: 'stand-in', usage, providerSearches: [] },
    ...{ failure: null, capturedAt: NOW, durationMs: 1 },
    requestBody: Buffer.from(JSON.stringify({ model: 'stand-in', messages })),
    responseBody: Buffer.from(JSON.stringify({ choices: [{ message: { role: 'assistant', content: rationale } }] })),
  });
  return { kind: 'model', served: 'exact', method, url, provider, query: null, exchange: id, documents: null, at: 1 };
}

function addTrial(recording, question, config, member) {
  const { id, lean, searches } = question;
  const chance = chanceFor(id, config, member);
  const served = config === 'careful' ? 'exact' : 'pool';
  const pooled = () => Array.from({ length: RESULTS }, (_, rank) => [chance.pick(searches).id, rank]);
  const requests = searches.map(({ id: exchange, query, url }) => ({
    ...{ kind: 'search', served, method: 'POST', url, provider: 'tavily', at: 0 },
    ...(served === 'exact'
      ? { query, exchange, documents: null }
      : { query: words(7), exchange: null, documents: pooled() }),
  }));
  const tally = emptyTally();
  tally.evidence[served] = SEARCHES;
  const trial = {
    ...{ id: recording.trials.nextId(), question: id, repeat: 0, member, stage: null, status: 'ok' },
    ...{ confidence: null, reason: null, details: null, tally, models: [], problems: [], requestsHash: config },
    answer: 1 / (1 + Math.exp(-CONFIGS[config] * lean - chance.normal())),
    rationale: words(120),
  };
  requests.push(addModelCall(recording, question, config, trial.rationale));
  recording.trials.finish(trial, { requests, decisions: [] }, { startedAt: NOW, durationMs: 1, stderr: null });
  return trial;
}

/** Four configurations of three members; each member makes three searches for ten documents of about 1,500 characters, and one model call. */
export function writeLargeStudy(recording, size) {
  const study = { ...DEFAULT_STUDY, configs: Object.keys(CONFIGS), simulated: true };
  const drawn = Array.from({ length: size }, (_, index) => {
    const chance = chanceFor('question', index);
    const lean = 1.5 * chance.normal();
    return {
      id: `q${index}`,
      text: `Will ${words(18)}?`,
      outcome: Number(chance.uniform() < 1 / (1 + Math.exp(-lean))),
      lean,
    };
  });
  recording.questions.put(
    drawn.map(({ lean: _, ...question }) => question),
    NOW,
  );
  const questions = drawn.map((question) => ({
    ...question,
    brief: words(500),
    searches: Array.from({ length: SEARCHES }, () => addSearch(recording, question.id)),
  }));
  const citations = new Map(
    recording.questions
      .list()
      .map((one) => [one.id, { evidenceDigest: recording.questionDigest(one.id), questionHash: questionHash(one) }]),
  );
  for (const config of study.configs) {
    const factors = {
      ...{ model: 'stand-in', prompt: `${PREAMBLE} Be ${config}.`, params: {}, members: MEMBERS, stages: [] },
      ...{ aggregation: { rule: 'mean' }, calibration: null, evidence: 'pool', guards: null },
    };
    const header = recording.runs.start({
      config,
      factors,
      study,
      code: '',
      command: 'replay',
      repeats: 1,
      generation: 0,
      shard: null,
      startedAt: NOW,
    });
    const panels = questions.map((question) =>
      Array.from({ length: MEMBERS }, (_, member) => addTrial(recording, question, config, member)),
    );
    const forecasts = panels.map((trials) => {
      const answer = trials.reduce((sum, trial) => sum + trial.answer, 0) / MEMBERS;
      return {
        question: trials[0].question,
        repeat: 0,
        status: 'ok',
        aggregate: answer,
        stages: [],
        answer,
        reason: null,
      };
    });
    recording.runs.finish({
      ...header,
      status: 'complete',
      finishedAt: NOW,
      citations,
      forecasts,
      trials: panels.flat(),
      problems: [],
    });
  }
}
