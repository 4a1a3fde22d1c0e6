import { randomBytes } from 'node:crypto';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import axios from 'axios';
import { describe, expect, test } from 'vitest';
import { loopback } from '../support/loopback.ts';
import { post, roundTrip, study } from '../support/study.ts';

const READERS = {
  fetch: async (url) => Buffer.from(await (await fetch(url)).arrayBuffer()),
  'node:http': (url) =>
    new Promise((resolve, reject) => http.get(url, (response) => resolve(buffer(response))).on('error', reject)),
  axios: async (url) => Buffer.from((await axios.get(url, { responseType: 'arraybuffer' })).data),
};
const outcome = (promise) =>
  promise.then(
    (body) => `whole: ${body}`,
    (error) => `failed: ${error.name}`,
  );

describe.each(Object.entries(READERS))('through %s', (_, read) => {
  const long = Buffer.from(randomBytes(50_000).toString('hex'));

  test.each([
    ['gzip', gzipSync],
    ['br', brotliCompressSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
  ])('a %s body arrives whole', async (encoding, compress) => {
    const server = await loopback((_, response) =>
      response.setHeader('content-encoding', encoding).end(compress(long)),
    );
    const { live, replayed } = await roundTrip(server, () => read(server.origin));
    expect([live.equals(long), replayed.equals(long)]).toEqual([true, true]);
  });

  test('bytes 0 to 255 under a Latin-1 content type are kept exactly', async () => {
    const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    const server = await loopback((_, response) =>
      response.setHeader('content-type', 'text/html; charset=iso-8859-1').end(bytes),
    );
    expect(await roundTrip(server, () => read(server.origin))).toMatchObject({ live: bytes, replayed: bytes });
  });

  test.each([
    [
      'cut short',
      (response) => response.writeHead(200, { 'content-length': 100 }).write('half', () => response.destroy()),
    ],
    [
      'compressed and cut short',
      (response) => response.setHeader('content-encoding', 'gzip').end(gzipSync(long).subarray(0, 900)),
    ],
    ['dropped before the headers', (response) => response.destroy()],
  ])('a body that is %s is never served as whole', async (_, answer) => {
    const server = await loopback((_, response) => void answer(response));
    const { live, replayed, sql } = await roundTrip(server, () => outcome(read(server.origin)));
    expect(live).toMatch(/^failed/);
    expect(replayed).toBe(live);
    expect(sql("SELECT failure ->> 'cause' AS cause FROM exchanges")).toEqual([{ cause: 'network' }]);
  });
});

test.each(['text/event-stream', 'text/plain'])(
  'a %s stream is relayed as it arrives, with a split emoji intact',
  async (type) => {
    const whole = Buffer.from('data: rates 📈 rise\n\n');
    const split = whole.indexOf('📈') + 2;
    let finish = () => {};
    const server = await loopback((_, response) => {
      response.writeHead(200, { 'content-type': type }).write(whole.subarray(0, split));
      // The rest is sent only once the pipeline has the start, so a recorder that waits for the end never gets it.
      finish = () => response.end(whole.subarray(split));
    });
    const read = async () => {
      let text = '';
      for await (const piece of (await fetch(server.origin)).body.pipeThrough(new TextDecoderStream())) {
        if (text === '') finish();
        text += piece;
        finish = () => {};
      }
      return text;
    };
    expect(await roundTrip(server, read)).toMatchObject({ live: whole.toString(), replayed: whole.toString() });
  },
);

describe('redirects', () => {
  const redirecting = () =>
    loopback(({ url, method, body }, response) => {
      const [, status] = url.pathname.match(/^\/(30\d)/) ?? [];
      if (url.pathname === '/cycle') return response.writeHead(302, { location: '/cycle' }).end();
      return status
        ? response.writeHead(Number(status), { location: '/end' }).end()
        : response.end(`${method} ${body}`);
    });

  test.each([
    [302, 'GET '],
    [303, 'GET '],
    [307, 'POST {"a":1}'],
    [308, 'POST {"a":1}'],
  ])('a %i on a POST keeps its hops and final URL', async (status, text) => {
    const server = await redirecting();
    const { live, replayed, sql } = await roundTrip(server, async () => {
      const response = await post(`${server.origin}/${status}`, { a: 1 });
      return { url: response.clone().url, redirected: response.redirected, text: await response.text() };
    });
    expect(live).toEqual({ url: `${server.origin}/end`, redirected: true, text });
    expect(replayed).toEqual(live);
    expect(sql('SELECT status FROM exchanges')).toEqual([{ status }, { status: 200 }]);
  });

  test('axios follows them itself, and `manual` sees them', async () => {
    const server = await redirecting();
    const ask = async () => [
      (await axios.get(`${server.origin}/301`)).data,
      (await fetch(`${server.origin}/307`, { redirect: 'manual' })).status,
    ];
    expect(await roundTrip(server, ask)).toMatchObject({ live: ['GET ', 307], replayed: ['GET ', 307] });
  });

  test('a cycle is stopped', async () => {
    const server = await redirecting();
    const { live, replayed } = await roundTrip(server, () =>
      fetch(`${server.origin}/cycle`).catch((error) => error.cause.message),
    );
    expect([live, replayed]).toEqual(['redirect count exceeded', 'redirect count exceeded']);
  });
});

describe('a client that gives up', () => {
  test.each([
    ['before the headers', () => {}],
    [
      'in the body',
      (response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: 1\n\n'),
    ],
  ])('%s gives up the same way in a replay', async (_, stall) => {
    const server = await loopback((_, response) => void stall(response));
    const ask = () =>
      outcome(fetch(server.origin, { signal: AbortSignal.timeout(400) }).then((response) => response.text()));
    expect(await roundTrip(server, ask)).toMatchObject({
      live: 'failed: TimeoutError',
      replayed: 'failed: TimeoutError',
    });
  });

  test('through axios ends the live call too', async () => {
    const server = await loopback(() => {});
    const { live, replayed } = await roundTrip(server, () => outcome(axios.get(server.origin, { timeout: 300 })));
    expect([live, replayed]).toEqual(['failed: AxiosError', 'failed: AxiosError']);
  });

  test('leaves nothing that another trial could take for the whole body', async () => {
    const server = await loopback(
      (_, response) => void response.writeHead(200, { 'content-type': 'text/event-stream' }).write('part'),
    );
    const pipeline = async ({ config }) => {
      const response = await fetch(server.origin);
      await (config.prompt === 'reads all' ? response.text() : response.body.cancel());
      return 0.5;
    };
    const { record, replay } = study({ pipeline, configs: { base: {}, other: { prompt: 'reads all' } } });
    await record();
    expect((await replay()).configs).toMatchObject([{ valid: true }, { valid: false, evidence: { missed: 1 } }]);
  });
});

test('odd but real replies survive: no content, HEAD, status 999, and a header in UTF-8', async () => {
  const server = await loopback(({ url }, response) => {
    const name = Buffer.from('日本.pdf').toString('latin1');
    return response
      .writeHead(Number(url.pathname.slice(1)), { 'content-disposition': name, 'set-cookie': ['a=1', 'b=2'] })
      .end();
  });
  const ask = async () => {
    const responses = [
      await fetch(`${server.origin}/204`),
      await fetch(`${server.origin}/200`, { method: 'HEAD' }),
      await fetch(`${server.origin}/999`),
    ];
    return responses.map(({ status, headers }) => [
      status,
      Buffer.from(headers.get('content-disposition'), 'latin1').toString(),
      headers.getSetCookie().length,
    ]);
  };
  const expected = [204, 200, 999].map((status) => [status, '日本.pdf', 2]);
  expect(await roundTrip(server, ask)).toMatchObject({ live: expected, replayed: expected });
});

test('headers are sent as fetch sends them, however they are given', async () => {
  const server = await loopback((request, response) => response.end(request.headers['x-size']));
  const iterable = { [Symbol.iterator]: () => [['x-size', '5']].values() };
  const given = [
    { 'X-Size': ' 1 ', 'x-size': '2' },
    { 'X-Size': 3 },
    { 'X-Size': undefined },
    [['x-size', '4']],
    iterable,
  ];
  const ask = async () => {
    const heard = [];
    for (const [at, headers] of [...given, ...given].entries())
      heard.push(await (await fetch(server.origin, { method: 'POST', headers, body: `${at}` })).text());
    return heard;
  };
  const real = await ask();
  expect(await roundTrip(server, ask)).toMatchObject({ live: real, replayed: real });
});

test('a replayed Response behaves as a real one, however it is read', async () => {
  const server = await loopback((_, response) =>
    response.setHeader('content-type', 'application/json').end('\ufeff{"a":"é"}'),
  );
  const ask = async () => {
    const [twice, cloned, streamed, blob] = await Promise.all([1, 2, 3, 4].map((n) => fetch(`${server.origin}/${n}`)));
    const copy = cloned.clone();
    return [
      [
        twice instanceof Response,
        twice.bodyUsed,
        await twice.json(),
        twice.bodyUsed,
        await outcome(twice.text()),
        await outcome(twice.blob()),
      ],
      [await cloned.text(), await copy.json(), copy.url, await outcome((async () => copy.clone())())],
      [await new Response(streamed.body, streamed).text(), streamed.bodyUsed, await outcome(streamed.json())],
      [blob.constructor.name, String(blob), blob.ok, blob.statusText, Object.keys(blob), (await blob.blob()).type],
      [copy, cloned, cloned].map(({ headers }) => [headers.get('content-type'), headers === cloned.headers]),
    ];
  };
  const real = await ask();
  expect(await roundTrip(server, ask)).toMatchObject({ live: real, replayed: real });
});

// From Node 24, a real one has private fields, which no proxy can read.
test.runIf(Object.getOwnPropertySymbols(new Response()).length > 0)(
  'a Response can be read through a proxy',
  async () => {
    const server = await loopback(() => ({}));
    const ask = async () => {
      const { url, status, headers } = new Proxy(await fetch(`${server.origin}/a`), {});
      return [url, status, headers.get('content-type')];
    };
    const real = await ask();
    expect(await roundTrip(server, ask)).toMatchObject({ live: real, replayed: real });
  },
);
