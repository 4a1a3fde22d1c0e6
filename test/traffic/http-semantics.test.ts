import { readFileSync } from 'node:fs';
// RFC 9110, feature by feature. Each case is recorded and then replayed with the server gone, in process and by proxy.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { request as undiciRequest } from 'undici';
import { describe, expect, test } from 'vitest';
import { withRecording } from '../../src/store/recording.ts';
import { chatReply, loopback } from '../support/loopback.ts';
import { reasons, roundTrip, study } from '../support/study.ts';

/** One exchange by `node:http`. It is also the source of a command, so it uses nothing from outside itself. */
function send(url, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const sending = process.getBuiltinModule('node:http').request(url, options, async (response) => {
      let read = '';
      for await (const chunk of response) read += chunk;
      resolve({ status: response.statusCode, headers: response.headers, body: read });
    });
    sending.on('error', reject);
    if (options.headers?.expect) sending.on('continue', () => sending.end(body));
    else sending.end(body);
  });
}

const PAGE = 'The rate rose to 4.5%. '.repeat(20);
const echo = ({ method, body }) => `${method} ${body}`;
const ROUTES = {
  '/language': ({ headers }, response) =>
    response.writeHead(200, { vary: 'Accept-Language' }).end(headers['accept-language']),
  '/type': ({ headers }, response) => response.end(headers.accept),
  '/region': ({ headers }, response) =>
    response.writeHead(200, { vary: 'User-Agent, X-Region' }).end(headers['x-region']),
  '/cached': ({ headers }, response) => {
    const validators = { etag: 'W/"v1"', 'last-modified': 'Mon, 09 Sep 2024 09:05:03 GMT' };
    const isConditional = headers['if-none-match'] || headers['if-modified-since'];
    return isConditional ? response.writeHead(304, validators).end() : response.writeHead(200, validators).end('page');
  },
  '/locked': ({ headers }, response) => response.writeHead(headers['if-match'] === '"v1"' ? 200 : 412).end(),
  '/file': ({ headers }, response) => {
    const [from, to] = headers.range?.match(/\d+/g).map(Number) ?? [];
    if (headers.range && headers['if-range'] !== '"old"')
      return response
        .writeHead(206, { 'content-range': `bytes ${from}-${to}/${PAGE.length}` })
        .end(PAGE.slice(from, to + 1));
    const isZipped = /gzip/.test(headers['accept-encoding']);
    const body = isZipped ? gzipSync(PAGE) : Buffer.from(PAGE);
    const encoding = isZipped ? { 'content-encoding': 'gzip', 'content-digest': 'sha-256=:of the gzip:' } : {};
    return response.writeHead(200, { 'content-length': body.length, ...encoding }).end(body);
  },
  '/private': ({ headers }, response) =>
    response.writeHead(headers.authorization ? 200 : 401, { 'www-authenticate': 'Basic' }).end(),
  '/echo': (request, response) => response.end(echo(request)),
  '/query': ({ url, body }, response) => response.end(url.search + body.toString('hex')),
  '/hints': (_, response) => {
    response.writeProcessing();
    response.writeEarlyHints({ link: '</style.css>; rel=preload' });
    return response.end('final');
  },
  '/trailers': (_, response) => {
    response.writeHead(200, { trailer: 'server-timing' }).write('body');
    response.addTrailers({ 'server-timing': 'db;dur=5' });
    return response.end();
  },
  '/status': ({ url }, response) => response.writeHead(Number(url.search.slice(1))).end(),
  '/named': (_, response) => response.writeHead(200, { 'x-title': Buffer.from('Zürich ☃').toString('latin1') }).end(),
};
const site = () => loopback((request, response) => ROUTES[request.url.pathname](request, response));

/** Each asks with `get(path, headers, options)`, and is given by source to the command. */
const CASES = {
  'two languages at once': [
    (get) =>
      Promise.all(
        ['en', 'de', 'en'].map(async (language) => (await get('/language', { 'accept-language': language })).body),
      ),
    ['en', 'de', 'en'],
  ],
  'two media types at once, with no Vary': [
    (get) => Promise.all(['text/html', 'text/csv'].map(async (accept) => (await get('/type', { accept })).body)),
    ['text/html', 'text/csv'],
  ],
  'a header that only Vary names': [
    (get) =>
      Promise.all(['eu', 'us', 'eu', 'us'].map(async (region) => (await get('/region', { 'x-region': region })).body)),
    ['eu', 'us', 'eu', 'us'],
  ],
  'revalidation, by tag and by date': [
    async (get) => {
      const asks = [
        { 'if-none-match': '"v0", "v1"' },
        {},
        { 'if-none-match': '"v0"', 'if-modified-since': 'Mon, 09 Sep 2024 09:05:03 GMT' },
        { 'if-modified-since': 'Mon, 09 Sep 2024 09:05:03 GMT' },
        { 'if-modified-since': 'Tue, 10 Sep 2024 09:05:03 GMT' },
      ];
      return (await Promise.all(asks.map((headers) => get('/cached', headers)))).map(
        ({ status, body }) => `${status} ${body}`,
      );
    },
    ['304 ', '200 page', '200 page', '304 ', '200 page'],
  ],
  preconditions: [
    (get) =>
      Promise.all(
        ['"v0"', '"v1"'].map(async (tag) => (await get('/locked', { 'if-match': tag }, { method: 'PUT' })).status),
      ),
    [412, 200],
  ],
  ranges: [
    async (get) => {
      const asks = [{ range: 'bytes=0-2' }, { range: 'bytes=4-7' }, { range: 'bytes=0-2', 'if-range': '"old"' }];
      const replies = await Promise.all(asks.map((headers) => get('/file', headers)));
      return replies.map(({ status, headers, body }) => [status, headers['content-range'] ?? null, body.slice(0, 8)]);
    },
    [
      [206, 'bytes 0-2/460', 'The'],
      [206, 'bytes 4-7/460', 'rate'],
      [200, null, 'The rate'],
    ],
  ],
  'HEAD gives the length of what GET gives, and no checksum of other bytes is kept': [
    async (get) => {
      const [head, whole] = [await get('/file', {}, { method: 'HEAD' }), await get('/file')];
      return [head.headers['content-length'], head.body, whole.body.length, 'content-digest' in whole.headers];
    },
    ['460', '', 460, false],
  ],
  'a challenge, and credentials sent unasked': [
    (get) =>
      Promise.all(
        [{}, { authorization: 'Basic bWU6c2VjcmV0' }].map(async (headers) => (await get('/private', headers)).status),
      ),
    [401, 200],
  ],
  'Expect: 100-continue': [
    async (get) => (await get('/echo', { expect: '100-continue' }, { method: 'POST', body: 'held back' })).body,
    'POST held back',
  ],
  '102 and 103 before the answer': [async (get) => (await get('/hints')).body, 'final'],
  trailers: [async (get) => (await get('/trailers')).body, 'body'],
  'other methods, and a GET with a body': [
    (get) =>
      Promise.all(
        ['GET a', 'GET b', 'DELETE c', 'OPTIONS ', 'TRACE ', 'PROPFIND d'].map(async (line) => {
          const [method, body] = line.split(' ');
          return (await get('/echo', { 'content-length': body.length }, { method, body })).body;
        }),
      ),
    ['GET a', 'GET b', 'DELETE c', 'OPTIONS ', 'TRACE ', 'PROPFIND d'],
  ],
  'an offer of HTTP/2 is declined': [
    async (get) =>
      (await get('/echo', { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': '' })).body,
    'GET ',
  ],
  'a connection that is kept open': [
    async (get) => [
      (await get('/echo', { connection: 'keep-alive' })).body,
      (await get('/status?404', { connection: 'keep-alive' })).body,
    ],
    ['GET ', ''],
  ],
  'statuses without a body': [
    (get) => Promise.all([204, 205, 300, 404].map(async (status) => (await get(`/status?${status}`)).status)),
    [204, 205, 300, 404],
  ],
  'queries, forms and JSON that are not UTF-8': [
    (get) => {
      const form = { 'content-type': 'application/x-www-form-urlencoded' };
      const asks = ['\xe8', '\xe9'].flatMap((letter) => [
        get(`/query?q=${escape(letter)}`),
        get('/echo', form, { method: 'POST', body: `q=${escape(letter)}` }),
        get('/query', {}, { method: 'POST', body: Buffer.from(`["${letter}"]`, 'latin1') }),
      ]);
      return Promise.all(asks.map(async (reply) => (await reply).body));
    },
    ['?q=%E8', 'POST q=%E8', '5b22e8225d', '?q=%E9', 'POST q=%E9', '5b22e9225d'],
  ],
  'a header in UTF-8': [
    async (get) => Buffer.from((await get('/named')).headers['x-title'], 'latin1').toString(),
    'Zürich ☃',
  ],
};

test.each(Object.entries(CASES))('in process: %s', async (_, [ask, expected]) => {
  const server = await site();
  const get = (path, headers, options) => send(server.origin + path, { headers, ...options });
  const { live, replayed, report } = await roundTrip(server, () => ask(get), { timeout: 10 });
  expect([live, replayed, reasons(report)]).toEqual([expected, expected, '']);
});

test('through the proxy: all of those', async () => {
  const server = await site();
  const asks = Object.entries(CASES).map(([name, [ask]]) => `${JSON.stringify(name)}: await (${ask})(get)`);
  const { record, replay, write } = study({ timeout: 20 });
  const seen = write('seen.jsonl', '');
  const bot = write(
    'bot.mjs',
    `${send}
    const get = (path, headers, options) => send('${server.origin}' + path, { headers, ...options });
    (await import('node:fs')).appendFileSync(${JSON.stringify(seen)}, JSON.stringify({ ${asks} }) + '\\n');
    console.log(0.5);`,
  );
  const scenario = { pipeline: { command: [process.execPath, bot] } };
  expect(reasons(await record(scenario))).toBe('');
  await server.stop();
  expect(reasons(await replay(scenario, { offline: true }))).toBe('');
  const expected = Object.fromEntries(Object.entries(CASES).map(([name, [, value]]) => [name, value]));
  const got = readFileSync(seen, 'utf8').trim().split('\n').map(JSON.parse);
  // As recorded, in record's own proof, and in the replay.
  expect(got).toEqual([expected, expected, expected]);
});

describe('a replay that sends other headers', () => {
  async function replayed(path, recordedHeaders, headers, evidence = {}) {
    const server = await site();
    let got;
    const ask = (all) => async () => {
      for (const one of all) got = await send(server.origin + path, { headers: one });
      return 0.5;
    };
    const { record, replay } = study({ evidence });
    await record({ pipeline: ask(recordedHeaders) });
    const report = await replay({ pipeline: ask([headers]) });
    return report.trusted ? `${got.status} ${got.body}` : reasons(report);
  }
  const [en, de, fr] = ['en', 'de', 'fr'].map((language) => ({ 'accept-language': language }));

  test.each([
    ['gets its own variant, in any order', '/language', [en, de], de, '200 de'],
    ['misses one that was never recorded', '/language', [en], de, 'headers.accept-language is "de", was "en"'],
    ['misses the default too', '/language', [en], {}, 'headers.accept-language is absent'],
    ['is served where the server named no header', '/echo', [en], fr, '200 GET '],
    [
      'unless it was seen to negotiate',
      '/type',
      [{ accept: 'a/a' }, { accept: 'b/b' }],
      { accept: 'c/c' },
      'headers.accept is',
    ],
    [
      'is served under another user agent',
      '/region',
      [{ 'x-region': 'eu', 'user-agent': 'a' }],
      { 'x-region': 'eu' },
      '200 eu',
    ],
    [
      'gets the body, where the recorded client had it cached',
      '/cached',
      [{ 'if-none-match': '"v1"' }],
      {},
      '200 page',
    ],
    [
      'is not challenged when it has credentials',
      '/private',
      [{}, { authorization: 'Basic bWU6c2VjcmV0' }],
      { authorization: 'Basic eDp5' },
      '200 ',
    ],
  ])('%s', async (_, path, recorded, asked, expected) => {
    expect(await replayed(path, recorded, asked)).toContain(expected);
  });

  test('ignoreParams can name a header, and matchHeaders adds one', async () => {
    expect(await replayed('/language', [en], de, { ignoreParams: ['accept-language'] })).toBe('200 en');
    const [html, plain] = [{ 'x-return-format': 'html' }, { 'x-return-format': 'text' }];
    expect(await replayed('/echo', [html], plain)).toBe('200 GET ');
    expect(await replayed('/echo', [html], plain, { matchHeaders: ['X-Return-Format'] })).toContain(
      'x-return-format is "text"',
    );
  });
});

test('members that differ in a header share nothing, and those that differ only in a trace id share one call', async () => {
  const server = await site();
  const pipeline = async ({ member }) => {
    const region = member % 2 ? 'eu' : 'us';
    const response = await fetch(`${server.origin}/region`, {
      headers: { 'x-region': region, 'x-trace': `${Math.random()}` },
    });
    return (await response.text()) === region ? 0.5 : Number.NaN;
  };
  const { record, replay } = study({ pipeline, configs: { base: { members: 6 } } });
  expect([reasons(await record()), reasons(await replay()), server.requests.length]).toEqual(['', '', 2]);
});

test('a 304 that was recorded is given only to a client with that copy', async () => {
  const server = await loopback((_, response) => response.writeHead(304).end());
  const ask = (headers) => async () => ((await fetch(server.origin, { headers })).status === 304 ? 0.5 : 0.1);
  const { record, replay } = study({ pipeline: ask({ 'if-none-match': '"v1"' }) });
  await record();
  expect(reasons(await replay())).toBe('');
  expect(reasons(await replay({ pipeline: ask({}) }))).toContain('headers.if-none-match is absent');
});

test('a query that is not UTF-8 still matches under the key of format 1, and no other does', async () => {
  const { origin } = await site();
  const asking = (letter) => ({ pipeline: async () => (await fetch(`${origin}/echo?q=${letter}`)) && 0.5 });
  const { record, replay, recording } = study(asking('%EF%BF%BD'));
  await record();
  // Format 1 read every such byte as that replacement character.
  await withRecording(recording, 'write', ({ exchanges }) => {
    const bodies = { requestBody: Buffer.alloc(0), responseBody: Buffer.from('0.1'), documents: [] };
    exchanges.add({ ...exchanges.get(1), ...bodies, url: `${origin}/echo?q=%E9` });
  });
  expect((await replay(asking('%E9'))).configs[0]).toMatchObject({ valid: true, evidence: { exact: 1 } });
  expect((await replay(asking('%E8'))).configs[0]).toMatchObject({ valid: false, evidence: { missed: 1 } });
});

test('undici sends the body of a GET', async () => {
  const server = await site();
  const ask = () =>
    Promise.all(
      ['a', 'b'].map(async (body) =>
        (await undiciRequest(`${server.origin}/echo`, { method: 'GET', body })).body.text(),
      ),
    );
  const { live, replayed } = await roundTrip(server, ask);
  expect([live, replayed]).toEqual([
    ['GET a', 'GET b'],
    ['GET a', 'GET b'],
  ]);
});

test('fetch follows an address in UTF-8, and no other scheme', async () => {
  const server = await loopback(({ url }, response) => {
    const location = { '/city': Buffer.from('/Zürich').toString('latin1'), '/file': 'file:///etc/hostname' }[
      url.pathname
    ];
    return location ? response.writeHead(302, { location }).end() : response.end(url.pathname);
  });
  const ask = async () => [
    await (await fetch(`${server.origin}/city`)).text(),
    await fetch(`${server.origin}/file`).catch(({ cause }) => cause.message),
  ];
  const { live, replayed } = await roundTrip(server, ask);
  expect(live).toEqual(['/Z%C3%BCrich', 'URL scheme must be a HTTP(S) scheme']);
  expect(replayed).toEqual(live);
});

test.each([
  ['a WebSocket', { headers: { connection: 'Upgrade', upgrade: 'websocket' } }],
  ['a tunnel', { method: 'CONNECT', path: '127.0.0.1:1' }],
])('%s by node:http is refused at once, and never frozen as a page', async (_, options) => {
  const server = await site();
  const report = await study({
    timeout: 10,
    pipeline: () => send(`${server.origin}/echo`, options).catch(() => 0.5),
  }).record();
  expect([reasons(report), server.requests]).toEqual([expect.stringContaining('bypassed the recorder'), []]);
});

test('a compressed request is read: its model call is sampled, its key removed, and its timestamp ignored', async () => {
  const received = [];
  const server = createServer(async (incoming, response) => {
    received.push(incoming.headers['content-encoding']);
    await text(incoming);
    response.end(JSON.stringify(chatReply(received.length / 10)));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${server.address().port}/v1/chat/completions`;
  const pipeline = async () => {
    const body = gzipSync(JSON.stringify({ model: 'small', messages: [], api_key: 'Zq81planted4471x' }));
    body.writeUInt32LE(Math.floor(Math.random() * 1e9), 4);
    const reply = await fetch(url, { method: 'POST', body, headers: { 'content-encoding': 'gzip' } });
    return Number((await reply.json()).choices[0].message.content);
  };
  const { record, replay } = study({ pipeline, configs: { base: { members: 2 } } });
  await record().finally(() => server.close());
  expect(received).toEqual(['gzip', 'gzip']);
  expect((await replay({}, { offline: true })).configs[0]).toMatchObject({ valid: true, modelCalls: { replayed: 2 } });
});

test.each([
  [
    'an encoding that cannot be decoded',
    (response) => response.writeHead(200, { 'content-encoding': 'compress' }).end('\u001f'),
  ],
  ['a rate limit under 403', (response) => response.writeHead(403, { 'x-ratelimit-remaining': '0' }).end()],
  ['a refusal with Retry-After', (response) => response.writeHead(413, { 'retry-after': '1' }).end()],
  ['421', (response) => response.writeHead(421).end()],
  [
    'an upgrade that nobody asked for',
    (response) => response.writeHead(101, { connection: 'upgrade', upgrade: 'other' }).end(),
  ],
])('%s is a failure, and is asked again', async (_, fail) => {
  const server = await loopback((_, response) => (server.requests.length === 1 ? fail(response) : {}));
  const { record, sql } = study({
    timeout: 10,
    pipeline: () =>
      fetch(server.origin).then(
        () => 0.5,
        () => 0.5,
      ),
  });
  await record();
  await record();
  expect(sql('SELECT status FROM exchanges WHERE failure IS NULL')).toEqual([{ status: 200 }]);
});
