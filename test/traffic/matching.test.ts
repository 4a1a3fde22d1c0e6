import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { expect, test, vi } from 'vitest';
import { chatReply, loopback } from '../support/loopback.ts';
import { post, questions, reasons, roundTrip, services, study, warnings } from '../support/study.ts';

const counting = async () => {
  const server = await loopback((request) => ({ call: server.requests.indexOf(request) + 1 }));
  return server;
};
const call = async (response) => (await (await response).json()).call;

async function replayOf(recordedAsk, replayedAsk, overrides = {}) {
  const server = await counting();
  let got;
  const { record, replay } = study({ pipeline: () => recordedAsk(server.origin).then(() => 0.5) });
  await record();
  const pipeline = async () => {
    got = await replayedAsk(server.origin);
    return 0.5;
  };
  const report = await replay({ pipeline, ...overrides });
  return { report, got };
}

test('JSON key order, query order and the API key do not matter', async () => {
  const { report } = await replayOf(
    (origin) => post(`${origin}/?a=1&b=2&api_key=first-key-123`, { x: { p: 1, q: 2 }, y: 2, apiKey: 'first-key-123' }),
    (origin) =>
      post(
        `${origin}/?b=2&a=1`,
        { apiKey: 'none', y: 2, x: { q: 2, p: 1 } },
        { headers: { authorization: 'Bearer other' } },
      ),
  );
  expect(report).toMatchObject({ trusted: true, configs: [{ evidence: { exact: 1 } }] });
});

test.each([
  ['array order', '{"ids":[1,2]}', '{"ids":[2,1]}', 'ids.0 is 2, was 1'],
  ['5 against "5"', '{"n":5}', '{"n":"5"}', 'n is "5", was 5'],
  ['the last digit of a long id', '{"id":9007199254740993}', '{"id":9007199254740992}', 'id is'],
])('%s does, and the miss names the field', async (_, recorded, asked, difference) => {
  const send = (body) => (origin) => fetch(origin, { method: 'POST', body });
  const { report, got } = await replayOf(send(recorded), send(asked));
  expect([got.status, got.headers.get('x-should-retry')]).toEqual([424, 'false']);
  expect(reasons(report)).toContain(difference);
});

test('two bodies on one URL get their own answers, in any order', async () => {
  const ask = (order) => async (origin) => [
    await call(post(origin, { q: order[0] })),
    await call(post(origin, { q: order[1] })),
  ];
  expect((await replayOf(ask('ab'), ask('ba'))).got).toEqual([2, 1]);
});

test('a request asked again gets the next answer, and then the last', async () => {
  const ask = (times) => async (origin) => {
    const calls = [];
    while (calls.length < times) calls.push(await call(fetch(origin)));
    return calls;
  };
  expect((await replayOf(ask(2), ask(3))).got).toEqual([1, 2, 2]);
});

test('identical requests in flight share one live call, within a trial and across trials', async () => {
  const server = await counting();
  const ask = async () => [
    ...(await Promise.all([call(fetch(server.origin)), call(fetch(server.origin))])),
    await call(fetch(server.origin)),
  ];
  const { live, replayed } = await roundTrip(server, ask, { configs: { base: { members: 4 } } });
  expect(server.requests).toHaveLength(2);
  expect([live, replayed]).toEqual([
    [1, 1, 2],
    [1, 1, 2],
  ]);
});

test('a volatile parameter can be ignored after recording, and each member keeps its own answer', async () => {
  const server = await counting();
  const pipeline = async () =>
    (await call(post(`${server.origin}/?t=${Math.random()}`, { meta: { trace: Math.random() } }))) / 10;
  const { record, replay } = study({ pipeline, configs: { base: { members: 3 } } });
  const recorded = await record();
  expect(warnings(recorded)).toMatch(/will not reproduce.*evidence\.ignoreParams/);
  expect((await replay()).trusted).toBe(false);

  const replayed = await replay({ evidence: { ignoreParams: ['t', 'meta.trace'] } });
  expect(replayed.configs[0]).toMatchObject({ valid: true, brier: recorded.configs[0].brier });
});

test("a parameter that only looks like a credential never gets another record's answer", async () => {
  const server = await counting();
  const pipeline = async ({ member }) => (await call(fetch(`${server.origin}/?key=record-000000${member}`))) / 10;
  const scenario = { pipeline, configs: { base: { members: 2 } } };
  expect(reasons(await study(scenario).record())).toContain('redact.keep');
  expect((await study({ ...scenario, redact: { keep: ['key'] } }).record()).configs[0]).toMatchObject({
    valid: true,
    evidence: { live: 2 },
  });
});

test('a question without asOf keeps the one that it was recorded with', async () => {
  const { chat } = await services();
  const { record, replay } = study({ pipeline: ({ question }) => chat(`Today is ${question.asOf.slice(0, 10)}`) });
  await record();
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3 * 86_400_000 });
  const report = await replay({}, { offline: true }).finally(() => vi.useRealTimers());
  expect(report.configs[0]).toMatchObject({ valid: true, modelCalls: { replayed: 1 } });
});

test.each([429, 500])(
  'the OpenAI and Anthropic SDKs get over a %i, and a replay asks them not to wait',
  async (status) => {
    const server = await loopback(({ url }, response) => {
      const isFirst = server.requests.filter((request) => request.url.pathname === url.pathname).length === 1;
      if (isFirst)
        return response
          .writeHead(status, { 'retry-after-ms': '60', 'content-type': 'application/json' })
          .end('{"error":{"message":"busy"}}');
      return url.pathname.endsWith('messages')
        ? { type: 'message', content: [{ type: 'text', text: '0.4' }] }
        : chatReply(0.3);
    });
    const ask = async () => {
      const heard = [];
      const listening = async (...args) => {
        const response = await fetch(...args);
        heard.push([response.status, response.headers.get('retry-after-ms')]);
        return response;
      };
      const options = { apiKey: 'none', baseURL: server.origin, fetch: listening };
      const request = { model: 'small', max_tokens: 9, messages: [{ role: 'user', content: 'Hi' }] };
      await new OpenAI(options).chat.completions.create(request);
      await new Anthropic(options).messages.create(request);
      return heard;
    };
    const { live, replayed, report } = await roundTrip(server, ask);
    expect(live).toEqual([
      [status, '60'],
      [200, null],
      [status, '60'],
      [200, null],
    ]);
    expect(replayed).toEqual([
      [status, '1'],
      [200, null],
      [status, '1'],
      [200, null],
    ]);
    expect(report.trusted).toBe(true);
  },
);

test('an SDK tries a stale call once, and quotes our message', async () => {
  const { modelServer } = await services();
  const ask = (content) =>
    new OpenAI({ apiKey: 'none', baseURL: modelServer.origin }).chat.completions.create({
      model: 'small',
      messages: [{ role: 'user', content }],
    });
  const { record, replay } = study({ pipeline: () => ask('old').then(() => 0.5) });
  await record();
  let error;
  const pipeline = async () => {
    error = await ask('new').catch((thrown) => thrown);
    return 0.5;
  };
  const report = await replay({ pipeline }, { offline: true });

  expect(error.message).toContain('messages.0.content is "new", was "old"');
  expect(report.configs[0]).toMatchObject({ valid: false, modelCalls: { stale: 1 } });
});

test('a transient failure comes back only to the trial that met it, and recording again retries it', async () => {
  const { search, searchServer, evidence } = await services({
    search: (_, response) =>
      searchServer.requests.length === 1 ? response.writeHead(503).end('{"detail":{"error":"overloaded"}}') : undefined,
  });
  const pipeline = async () => ((await search('rates')) ? 0.9 : 0.1);
  const { record, replay, sql } = study({
    pipeline,
    evidence,
    configs: { base: { members: 2 }, other: { members: 2, prompt: 'x' } },
  });
  const forecast = (config) =>
    sql(`SELECT probability FROM forecasts WHERE run = (SELECT max(id) FROM runs WHERE config = '${config}')`)[0]
      .probability;

  expect(warnings(await record())).toContain('overloaded');
  await replay();
  expect([forecast('base'), forecast('other')]).toEqual([0.5, 0.9]);

  expect(warnings(await record())).not.toContain('overloaded');
  await replay();
  expect([forecast('base'), searchServer.requests.length]).toEqual([0.9, 2]);
});

test("a provider's error is quoted, never frozen, and a forecast made from nothing is not trusted", async () => {
  let isDown = true;
  const { search, evidence } = await services({
    search: (_, response) =>
      isDown ? response.writeHead(432).end('{"detail":{"error":"Plan limit reached"}}') : undefined,
  });
  const { record } = study({ evidence, pipeline: () => search('rates').then(() => 0.5) });
  expect(reasons(await record())).toContain('Plan limit reached');
  isDown = false;
  expect((await record()).configs[0]).toMatchObject({ valid: true, evidence: { live: 1 } });
});

test('a token that one trial fetched serves any question, and is fetched afresh when recording resumes', async () => {
  const server = await loopback(({ url, headers }, response) => {
    if (url.pathname === '/oauth2/token') return { access_token: 'live-token-0123456789' };
    return headers.authorization === 'Bearer live-token-0123456789' ? {} : response.writeHead(401).end();
  });
  const scenario = (asked) => {
    let token;
    const pipeline = async () => {
      token ??= post(`${server.origin}/oauth2/token`, { client_secret: 'secret-0123456789' }).then((response) =>
        response.json(),
      );
      return (
        await fetch(`${server.origin}/data`, { headers: { authorization: `Bearer ${(await token).access_token}` } })
      ).ok
        ? 0.5
        : Number.NaN;
    };
    return { pipeline, questions: asked };
  };
  const { record, replay } = study({});
  await record(scenario(questions(2)));
  expect((await record(scenario(questions(3)))).trusted).toBe(true);
  await server.stop();
  expect((await replay(scenario(questions(3).reverse()))).trusted).toBe(true);
});

test('a trial that polls for an answer that never came is told so', async () => {
  const poll = async (origin) => {
    while ((await fetch(origin)).ok);
  };
  expect(reasons((await replayOf((origin) => fetch(origin), poll)).report)).toContain(
    'more often than when it was recorded',
  );
});

test("a Retry-After holds every trial's next live request to that host", async () => {
  let notBefore;
  const early = [];
  const server = await loopback((_, response) => {
    if (notBefore !== undefined) return { early: early.push(performance.now() < notBefore) };
    notBefore = performance.now() + 1000;
    return response.writeHead(429, { 'retry-after': '1' }).end();
  });
  await study({ questions: questions(3), pipeline: () => fetch(server.origin).then(() => 0.5) }).record(
    {},
    { concurrency: 1 },
  );
  expect(early).toEqual([false, false]);
});
