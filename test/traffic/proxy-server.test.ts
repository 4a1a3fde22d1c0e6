import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { connect as connectTls } from 'node:tls';
import { fetch, ProxyAgent } from 'undici';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { jsonResponse } from '../../src/domain/http.ts';
import { startProxy } from '../../src/traffic/proxy/proxy-server.ts';
import { node, trialOf } from '../support/command.ts';
import { loopback } from '../support/loopback.ts';

let proxy;
beforeAll(async () => {
  proxy = await startProxy();
});
afterAll(() => proxy.close());

function client(respond) {
  const pass = proxy.admit(respond);
  const dispatcher = new ProxyAgent({ uri: pass.url, requestTls: { ca: proxy.certificate } });
  onTestFinished(pass.revoke);
  return Object.assign((url, init) => fetch(url, { ...init, dispatcher }), { pass });
}

/** A request sent to the proxy as it stands, with no tunnel. */
function direct(proxyUrl, { method = 'GET', path, headers, body }) {
  const { port, username, password } = new URL(proxyUrl);
  const credentials = password && { 'proxy-authorization': `Basic ${btoa(`${username}:${password}`)}` };
  const sent = request({
    host: '127.0.0.1',
    port,
    method,
    path,
    agent: false,
    headers: { ...credentials, ...headers },
  });
  return once(sent.end(body), method === 'CONNECT' ? 'connect' : 'response').then(([response]) => response);
}

test.each(['https://api.example.test', 'http://plain.test', 'https://127.0.0.1:8443', 'https://[::1]:8443'])(
  'a request to %s reaches its trial whole, and the reply comes back whole',
  async (origin) => {
    const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    const seen = [];
    const call = client(async (sent) => {
      seen.push(sent);
      return { status: 201, headers: { 'set-cookie': 'a=1\nb=2', 'x-id': '7' }, body: bytes };
    });
    const response = await call(`${origin}//a/b?q=1`, { method: 'POST', body: bytes, headers: { 'x-key': 'k' } });
    expect(Buffer.from(await response.arrayBuffer())).toEqual(bytes);
    expect([response.status, response.headers.getSetCookie()]).toEqual([201, ['a=1', 'b=2']]);
    expect(seen).toMatchObject([{ method: 'POST', url: `${origin}//a/b?q=1`, body: bytes, headers: { 'x-key': 'k' } }]);
  },
);

test('a GET keeps its body, and the token goes no further than the proxy', async () => {
  const pass = proxy.admit(async ({ body, headers }) => jsonResponse({ body: String(body), headers }));
  const headers = { 'content-length': '7' };
  const response = await direct(pass.url, { path: 'http://index.test/_search', headers, body: '{"q":1}' });
  expect(JSON.parse(await text(response))).toEqual({ body: '{"q":1}', headers: {} });
});

test('a caller with no token, a wrong one or a retired one is turned away', async () => {
  const upstream = await loopback(() => ({}));
  const seen = [];
  const [current, retired] = [0, 1].map(() => proxy.admit(async (sent) => jsonResponse(seen.push(sent))));
  retired.revoke();
  for (const url of [current.url.replace(/trial:\w+@/, ''), current.url.replace(/:\w+@/, ':guess@'), retired.url]) {
    expect((await direct(url, { path: `${upstream.origin}/` })).statusCode).toBe(407);
    expect((await direct(url, { method: 'CONNECT', path: new URL(upstream.origin).host })).statusCode).toBe(407);
  }
  expect(seen).toEqual([]);
  expect((await direct(current.url, { path: `${upstream.origin}/` })).statusCode).toBe(200);
  expect(upstream.requests).toEqual([]);
});

test.each([
  ['Host', /^HTTP\/1.1 100 Continue\r\n\r\nHTTP\/1.1 200 /],
  ['host', /^HTTP\/1.1 200 /],
])('a body that lags its headers is asked for, unless the client may be undici: %s', async (host, expected) => {
  const { port, username, password } = new URL(proxy.admit(async () => jsonResponse({})).url);
  const socket = connect(port, '127.0.0.1');
  const headers = `${host}: a.test\r\nproxy-authorization: Basic ${btoa(`${username}:${password}`)}`;
  socket.write(`POST http://a.test/ HTTP/1.1\r\n${headers}\r\ncontent-length: 2\r\nconnection: close\r\n\r\n`);
  await (host === 'Host' ? once(socket, 'readable') : new Promise((resolve) => setTimeout(resolve, 100)));
  socket.write('{}');
  expect(await text(socket)).toMatch(expected);
});

test('a request that arrives while a large reply is still being written is served', async () => {
  const sizes = [];
  const { url } = proxy.admit(async ({ body }) => {
    if (sizes.push(body.length) > 1) return jsonResponse({});
    // Several TLS records in one packet, which the proxy reads just after it has begun this reply.
    secure.setMaxSendFragment(512);
    secure.write(`POST / HTTP/1.1\r\nhost: a.test\r\ncontent-length: 2000\r\n\r\n${'x'.repeat(2000)}`);
    return { status: 200, headers: {}, body: Buffer.alloc(30e6) };
  });
  const { socket } = await direct(url, { method: 'CONNECT', path: 'a.test:443' });
  const secure = connectTls({ socket, servername: 'a.test', ca: proxy.certificate });
  onTestFinished(() => void secure.destroy());
  secure.on('error', () => {}).write('GET / HTTP/1.1\r\nhost: a.test\r\n\r\n');
  await vi.waitFor(() => expect(sizes).toEqual([0, 2000]), { timeout: 10_000 });
});

test('a redirect is left for the client to follow', async () => {
  const call = client(async () => ({ status: 307, headers: { location: '/next' }, body: Buffer.alloc(0) }));
  const response = await call('https://api.example.test/', { method: 'POST', body: 'x', redirect: 'manual' });
  expect([response.status, response.headers.get('location')]).toEqual([307, '/next']);
});

test('a stream is relayed as it arrives, and a client that hangs up is passed on', async () => {
  let hungUp;
  const call = client(async (_sent, { signal }) => {
    hungUp = once(signal, 'abort');
    return {
      status: 200,
      headers: {},
      body: new ReadableStream({ start: (out) => out.enqueue(Buffer.from('first')) }),
    };
  });
  const reader = (await call('https://api.example.test/')).body.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toBe('first');
  await reader.cancel();
  await hungUp;
});

test('a network error, or a stream that breaks, never looks like a whole reply', async () => {
  await expect(client(() => Promise.reject(new Error('reset')))('https://api.example.test/')).rejects.toThrow();
  let stream;
  const body = new ReadableStream({
    start(out) {
      stream = out;
      out.enqueue(Buffer.from('half'));
    },
  });
  const response = await client(async () => ({ status: 200, headers: {}, body }))('https://api.example.test/');
  stream.error(new Error('reset'));
  await expect(response.text()).rejects.toThrow();
});

test.each([
  [{ path: 'http://live.test/', headers: { connection: 'upgrade', upgrade: 'websocket' } }, 501, /WebSocket/],
  [{ path: '/search' }, 400, /whole http or https URL/],
])('a request that cannot be served counts against its trial: %j', async (sent, status, fault) => {
  const pass = proxy.admit(async () => jsonResponse({}));
  expect((await direct(pass.url, sent)).statusCode).toBe(status);
  expect([...pass.faults]).toEqual([expect.stringMatching(fault)]);
});

test("a Node command's fetch, node:http, node:https and axios are all captured", async () => {
  const upstream = await loopback(() => ({}));
  const secure = upstream.origin.replace('http', 'https');
  const urls = ['fetch', 'node', 'axios'].flatMap((name) => [`${upstream.origin}/${name}`, `${secure}/${name}`]);
  const { result, seen } = trialOf(
    node(`
      import http from 'node:http'; import https from 'node:https'; import axios from 'axios';
      const get = (url) => new Promise((done) => (url.startsWith('https') ? https : http).get(url, (r) => r.resume().on('end', done)));
      for (const url of ${JSON.stringify(urls)}) await { fetch, node: get, axios }[url.split('/').pop()](url);
      console.log(0.5);`),
  );
  expect(await result).toBe(0.5);
  expect(seen.map(({ url }) => url)).toEqual(urls);
  expect(upstream.requests).toEqual([]);
});
