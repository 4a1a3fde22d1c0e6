import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { IgnoredHosts } from '../../src/traffic/gateway/ignored-hosts.ts';
import { node, trialOf } from '../support/command.ts';
import { loopback } from '../support/loopback.ts';

// With no namespace, so that the preload alone keeps these from the server.
const options = { isolateNetwork: false };

/** A server that is not HTTP: it greets each client, and then echoes it. */
async function echoServer() {
  const connections = [];
  const server = createServer((socket) => {
    connections.push(socket.on('error', () => {}));
    socket.write('0.');
    socket.pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { port: server.address().port, connections };
}

describe('in a Node child', () => {
  test('an agent, a dispatcher or a socket of its own is served, whatever authorities it trusts', async () => {
    const upstream = await loopback(() => 0.1);
    const { port } = new URL(upstream.origin);
    const { result, seen } = trialOf(
      node(`
        import http from 'node:http'; import https from 'node:https'; import { connect } from 'node:net';
        import { rootCertificates as ca } from 'node:tls'; import { text } from 'node:stream/consumers';
        import { Agent, fetch } from 'undici';
        const get = (client, url, agent) => new Promise((done) => client.get(url, { agent }, done)).then(text);
        const socket = connect(${port}, 'localhost');
        socket.write('GET /socket HTTP/1.1\\r\\nhost: localhost\\r\\nconnection: close\\r\\n\\r\\n');
        console.log(JSON.stringify([
          (await text(socket)).slice(-3),
          await get(http, '${upstream.origin}/agent', new http.Agent()),
          await get(https, 'https://127.0.0.1:${port}/secure', new https.Agent({ ca })),
          await (await fetch('https://localhost:${port}/undici', { dispatcher: new Agent() })).text(),
        ]));`),
      options,
    );
    expect(await result).toEqual(Array(4).fill('0.5'));
    expect(seen.map(({ url }) => url.replace(`:${port}`, ''))).toEqual([
      'http://localhost/socket',
      'http://127.0.0.1/agent',
      'https://127.0.0.1/secure',
      'https://localhost/undici',
    ]);
    expect(upstream.requests).toEqual([]);
  });

  test.each([
    [
      'a protocol of its own',
      (port) => `(await import('node:net')).connect(${port}, '127.0.0.1').end('*1 PING').resume()`,
    ],
    [
      'HTTP/2',
      (port) =>
        `(await import('node:http2')).connect('http://127.0.0.1:${port}').on('error', () => {}).request().end()`,
    ],
  ])('%s is refused, and fails the trial that swallows the error', async (_, open) => {
    const { port, connections } = await echoServer();
    const source = `const opened = ${open(port)}; opened.on('error', () => {}).on('close', () => console.log(0.5));`;
    await expect(trialOf(node(source), options).result).rejects.toThrow(
      /127\.0\.0\.1:\d+ that is not HTTP.*ignoreHosts/,
    );
    expect(connections).toEqual([]);
  });

  test('an ignored host is reached, even one that speaks first', async () => {
    const { port } = await echoServer();
    const source = `
      const socket = (await import('node:net')).connect(${port}, '127.0.0.1');
      socket.once('data', (greeting) => socket.once('data', (echo) => console.log(greeting + echo) ?? socket.destroy()).write('25'));`;
    expect(await trialOf(node(source), { ignored: new IgnoredHosts([`127.0.0.1:${port}`]) }).result).toBe(0.25);
  });

  test('a server of its own is left alone', async () => {
    const { result, seen } = trialOf(
      node(`
        const server = (await import('node:http')).createServer((_, response) => response.end('0.75'));
        await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
        console.log(await (await fetch('http://127.0.0.1:' + server.address().port)).text());
        process.exit();`),
    );
    expect([await result, seen]).toEqual([0.75, []]);
  });
});
