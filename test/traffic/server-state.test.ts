import Anthropic from '@anthropic-ai/sdk';
import OpenAI, { toFile } from 'openai';
import { expect, test } from 'vitest';
import { exportTraffic, importTraffic, verify } from '../../src/index.ts';
import { chatReply, loopback } from '../support/loopback.ts';
import { post, reasons, study, warnings } from '../support/study.ts';

const USAGE = { prompt_tokens: 100, completion_tokens: 10, input_tokens: 100, output_tokens: 10 };

/** A model's API that keeps things. Its answer is a tenth of the number of words that it was given, and jobs take two polls. */
async function statefulApi({ failsOnce = false } = {}) {
  const kept = new Map();
  const make = (prefix, fields) => {
    const made = { id: `${prefix}${kept.size + 1}`, words: [], polls: 0, ...fields };
    kept.set(made.id, made);
    return made;
  };
  const add = (thing, text) => String(thing.words.push(...text.split(' ')) / 10);
  const poll = (job, done) =>
    ++job.polls < 2 ? { ...job, status: 'in_progress' } : { ...job, status: 'completed', ...done };
  const output = (text) => ({ usage: USAGE, output: [{ type: 'message', content: [{ type: 'output_text', text }] }] });
  let mustFail = failsOnce;
  const server = await loopback(({ method, url, json, body }, response) => {
    const [, , collection, id, action, inner] = url.pathname.split('/');
    const thing = kept.get(id);
    response.setHeader('openai-poll-after-ms', '5');
    if (method === 'DELETE') return Object.assign(thing, { isGone: true });
    if (thing?.isGone) return response.writeHead(404).end();
    switch (`${method} ${collection} ${action ?? ''}`.trim()) {
      case 'POST threads':
        return make('thread_');
      case 'POST threads messages':
        return { id: 'msg_1', text: add(thing, json.content) };
      case 'POST threads runs':
        return make('run_', { object: 'thread.run', model: 'small', status: 'queued' });
      case 'GET threads runs':
        if (!mustFail) return poll(kept.get(inner), { usage: USAGE });
        mustFail = false;
        return { id: inner, status: 'failed', last_error: { message: 'Rate limit reached' } };
      case 'GET threads messages':
        return { data: [{ content: [{ text: { value: String(thing.words.length / 10) } }] }] };
      case 'POST conversations':
        return make('conv_');
      case 'POST responses':
        if (json.background)
          return make('resp_', { object: 'response', status: 'queued', output: [], input: json.input });
        return { object: 'response', status: 'completed', ...output(add(kept.get(json.conversation), json.input)) };
      case 'GET responses':
        return poll(thing, output(add({ words: [] }, thing.input)));
      case 'POST files':
        return make('file-', { input: JSON.parse(String(body).match(/^\{.*/m)).body.messages[0].content });
      case 'POST batches':
        return make('batch_', { status: 'validating', file: json.input_file_id });
      case 'GET batches':
        return poll(thing, { output_file_id: thing.file });
      case 'GET files content':
        return response.end(
          `${JSON.stringify({ response: { body: chatReply(add({ words: [] }, thing.input), 'small') } })}\n`,
        );
      case 'POST messages': {
        if (id) return make('msgbatch_', { input: json.requests[0].params.messages[0].content });
        const container = kept.get(json.container) ?? make('container_');
        const [{ content }] = json.messages;
        const text = json.container ? add(container, content) : 'Ready';
        return {
          type: 'message',
          model: 'small',
          usage: json.container && USAGE,
          container,
          content: [{ type: 'text', text }],
        };
      }
      case 'POST sessions':
        return make('s');
      case 'POST sessions say':
        return { text: add(thing, json.text) };
    }
    const batch = kept.get(action);
    if (!inner)
      return {
        id: action,
        processing_status: ++batch.polls < 2 ? 'in_progress' : 'ended',
        results_url: `${url}/results`,
      };
    const message = {
      type: 'message',
      model: 'small',
      usage: USAGE,
      content: [{ type: 'text', text: add({ words: [] }, batch.input) }],
    };
    return response.end(`${JSON.stringify({ result: { type: 'succeeded', message } })}\n`);
  });
  const openai = () => new OpenAI({ apiKey: 'none', baseURL: `${server.origin}/v1`, maxRetries: 0 });
  return { ...server, kept, openai, anthropic: () => new Anthropic({ apiKey: 'none', baseURL: server.origin }) };
}

async function inThread({ openai }, ...texts) {
  const { threads } = openai().beta;
  const { id } = await threads.create();
  try {
    for (const content of texts) await threads.messages.create(id, { role: 'user', content });
    const run = await threads.runs.createAndPoll(id, { assistant_id: 'asst_1', model: 'small' });
    if (run.status !== 'completed') throw new Error(run.last_error.message);
    return (await threads.messages.list(id)).data[0].content[0].text.value;
  } finally {
    await threads.delete(id);
  }
}

const AGENTS = {
  'a thread': inThread,
  async 'a conversation'({ openai }, input) {
    const { id } = await openai().conversations.create();
    return (await openai().responses.create({ model: 'small', conversation: id, input })).output_text;
  },
  async 'a background response'({ openai }, input) {
    let response = await openai().responses.create({ model: 'small', background: true, input });
    while (response.status !== 'completed') response = await openai().responses.retrieve(response.id);
    return (await openai().responses.retrieve(response.id)).output_text;
  },
  async "OpenAI's files and batches"({ openai }, content) {
    const line = JSON.stringify({ custom_id: 'a', body: { model: 'small', messages: [{ role: 'user', content }] } });
    const file = await openai().files.create({ purpose: 'batch', file: await toFile(Buffer.from(line), 'in.jsonl') });
    let batch = await openai().batches.create({ input_file_id: file.id });
    while (batch.status !== 'completed') batch = await openai().batches.retrieve(batch.id);
    return (await (await openai().files.content(batch.output_file_id)).json()).response.body.choices[0].message.content;
  },
  async 'a container that runs code'({ anthropic }, input) {
    const tools = [{ type: 'code_execution_20250825', name: 'code_execution' }];
    const say = (content, container) =>
      anthropic().messages.create({
        model: 'small',
        max_tokens: 9,
        tools,
        container,
        messages: [{ role: 'user', content }],
      });
    const { container } = await say('Start');
    return (await say(input, container.id)).content[0].text;
  },
  async "Anthropic's batches"({ anthropic }, content) {
    const { batches } = anthropic().messages;
    let batch = await batches.create({
      requests: [{ custom_id: 'a', params: { model: 'small', messages: [{ role: 'user', content }] } }],
    });
    while (batch.processing_status !== 'ended') batch = await batches.retrieve(batch.id);
    for await (const { result } of await batches.results(batch.id)) return result.message.content[0].text;
  },
};

const CONFIGS = { base: { prompt: 'one', members: 2 }, longer: { prompt: 'one two three', members: 2 } };
/** The outcome is 0, so the forecast is the root of the Brier score. */
const forecasts = (report) => report.configs.map(({ brier }) => Number(Math.sqrt(brier).toFixed(6)));

test.each(Object.entries(AGENTS))(
  '%s: each trial has its own, a new prompt goes live, and polling replays',
  async (_, agent) => {
    const api = await statefulApi();
    const { record, replay, recording } = study({
      configs: CONFIGS,
      pipeline: async ({ config }) => Number(await agent(api, config.prompt)),
    });
    expect(reasons(await record())).toBe('');
    const afterTwo = api.kept.size;
    const report = await replay();
    expect([reasons(report), forecasts(report), api.kept.size]).toEqual(['', [0.1, 0.3], 2 * afterTwo]);
    expect(afterTwo).toBeGreaterThanOrEqual(2);
    for (const { tokens } of report.configs) expect(tokens).toMatchObject({ input: 200, output: 20 });

    const asked = api.requests.length;
    for (const offline of [false, true]) expect(forecasts(await replay({}, { offline }))).toEqual([0.1, 0.3]);
    expect([api.requests.length, (await verify(recording)).ok]).toEqual([asked, true]);
  },
);

test('edited code starts a new thread, and the old code gets its old one back', async () => {
  const api = await statefulApi();
  const { record, replay } = study({ pipeline: async () => Number(await inThread(api, 'one')) });
  await record();
  const edited = { pipeline: async () => Number(await inThread(api, 'one', 'two')) };
  expect(reasons(await replay(edited, { offline: true }))).toContain('not in the recording');
  expect(forecasts(await replay(edited))).toEqual([0.2]);
  await api.stop();
  expect(forecasts(await replay())).toEqual([0.1]);
  const refactored = { pipeline: () => inThread(api, 'one', 'two').then(Number) };
  expect(forecasts(await replay(refactored, { offline: true }))).toEqual([0.2]);
});

test.each([
  ['says something else', ['one', 'two three'], 0.3],
  ['leaves a message out', ['one'], 0.1],
])('a trial that %s is never given the recorded run, and the next replay starts anew', async (_, changed, forecast) => {
  const api = await statefulApi();
  let texts = ['one', 'two'];
  const { record, replay } = study({ pipeline: async () => Number(await inThread(api, ...texts)) });
  await record();
  const asked = api.requests.length;
  texts = changed;
  expect([reasons(await replay()), api.requests.length]).toEqual([expect.stringContaining('starts anew'), asked]);
  expect(forecasts(await replay())).toEqual([forecast]);
});

test('a run that failed is not frozen', async () => {
  const api = await statefulApi({ failsOnce: true });
  const { record, replay } = study({ pipeline: async () => Number(await inThread(api, 'one')) });
  expect(JSON.stringify(await record())).toContain('Rate limit reached');
  expect(forecasts(await replay())).toEqual([0.1]);
});

test('a conversation that the trial did not create is refused', async () => {
  const api = await statefulApi();
  const { id } = await api.openai().conversations.create();
  const pipeline = async () =>
    Number((await api.openai().responses.create({ model: 'small', conversation: id, input: 'one' })).output_text);
  expect([reasons(await study({ pipeline }).record()), api.requests.length]).toEqual([
    expect.stringContaining('Create one in each trial'),
    1,
  ]);
});

test("a forum's threads and a stored file are evidence, and never go live in a replay", async () => {
  const server = await loopback(() => ({}));
  const ask = (n) => async () => {
    await post(`${server.origin}/v1/threads`, { title: `Rates ${n}` });
    for (const path of ['threads/', 'files/file-', 'vector_stores/vs_']) await fetch(`${server.origin}/v1/${path}${n}`);
    return 0.5;
  };
  const { record, replay } = study({ pipeline: ask(1) });
  await record();
  expect([(await replay({ pipeline: ask(2) })).configs[0].evidence.missed, server.requests.length]).toEqual([4, 4]);
});

test("an unknown API's shared session is a warning, and statefulHosts gives each trial its own", async () => {
  const api = await statefulApi();
  const pipeline = async ({ config }) => {
    const { id } = await (await post(`${api.origin}/v1/sessions`, {})).json();
    return Number((await (await post(`${api.origin}/v1/sessions/${id}/say`, { text: config.prompt })).json()).text);
  };
  const [scenario, options] = [{ pipeline, configs: CONFIGS }, { configs: ['base', 'longer'] }];
  expect(warnings(await study(scenario).record({}, options))).toContain('evidence.statefulHosts');
  const report = await study({ ...scenario, evidence: { statefulHosts: [new URL(api.origin).host] } }).record(
    {},
    options,
  );
  expect([warnings(report).includes('statefulHosts'), forecasts(report)]).toEqual([false, [0.1, 0.3]]);
});

test("a job's polls are shared evidence, and a replay does not wait between them", async () => {
  const server = await loopback(({ method }, response) => {
    if (method === 'POST') return { id: 'job1' };
    return server.requests.length < 4 ? response.writeHead(202, { 'retry-after': '0.01' }).end() : { probability: 0.2 };
  });
  const waits = [];
  const pipeline = async () => {
    const { id } = await (await post(`${server.origin}/crawl`, {})).json();
    for (;;) {
      const response = await fetch(`${server.origin}/crawl/${id}`);
      if (response.status === 200) return response.json();
      waits.push(response.headers.get('retry-after'));
    }
  };
  const { record, replay } = study({ pipeline, configs: { base: { members: 3 } } });
  await record();
  waits.length = 0;
  expect([forecasts(await replay()), server.requests.length, waits.join('')]).toEqual([[0.2], 4, '000000']);
});

test('an export keeps each thread apart, and replays once imported', async () => {
  const api = await statefulApi();
  const scenario = { configs: CONFIGS, pipeline: async ({ config }) => Number(await inThread(api, config.prompt)) };
  const [first, second] = [study(scenario), study(scenario)];
  await first.record({}, { configs: ['base', 'longer'] });
  await api.stop();
  await exportTraffic(first.recording, { output: first.path('all.jsonl'), format: 'jsonl', modelCalls: true });
  await importTraffic([first.path('all.jsonl')], { into: second.recording });
  expect(forecasts(await second.replay())).toEqual([0.1, 0.3]);
});
