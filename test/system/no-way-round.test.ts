import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { trialOf } from '../support/command.ts';
import { loopback } from '../support/loopback.ts';
import { PYTHON } from '../support/programs.ts';
import { reasons, study, warnings } from '../support/study.ts';

/** With no namespace, so that the preload alone keeps it from the server. */
const python = (source, ...args) => trialOf([PYTHON, '-c', source, ...args], { isolateNetwork: false });

describe('in Python', () => {
  test('clients that ignore the proxy are served, over HTTP and HTTPS, whatever authorities they trust', async () => {
    const upstream = await loopback(() => 0.1);
    const { port } = new URL(upstream.origin);
    const origins = [upstream.origin, `https://localhost:${port}`];
    const { result, seen } = python(
      `import asyncio, http.client, json, ssl, sys
import aiohttp, certifi, httpx, requests, urllib3
context = ssl.create_default_context(cafile=certifi.where())
async def with_aiohttp(url):
    async with aiohttp.ClientSession() as session, session.get(url, ssl=context) as response:
        return await response.text()
def with_http_client(url):
    scheme, _, host, path = url.split("/")
    connection = (http.client.HTTPSConnection if scheme == "https:" else http.client.HTTPConnection)(host)
    connection.request("POST", "/" + path, b"body")
    return connection.getresponse().read()
session = requests.Session()
session.trust_env = False
clients = {
    "aiohttp": lambda url: asyncio.run(with_aiohttp(url)),
    "http.client": with_http_client,
    "urllib3": lambda url: urllib3.PoolManager().request("GET", url).data,
    "requests": lambda url: session.get(url).text,
    "httpx": lambda url: httpx.get(url, trust_env=False).text,
}
print(json.dumps([float(get(f"{origin}/{name}")) for origin in sys.argv[1:] for name, get in clients.items()]))`,
      ...origins,
    );
    expect(await result).toEqual(Array(10).fill(0.5));
    const clients = ['aiohttp', 'http.client', 'urllib3', 'requests', 'httpx'];
    expect(seen.map(({ url }) => url)).toEqual(origins.flatMap((origin) => clients.map((name) => `${origin}/${name}`)));
    expect(upstream.requests).toEqual([]);
  });

  test('a name needs no DNS', async () => {
    const source = `import urllib3\nprint(urllib3.request("GET", "https://news.invalid/a").data.decode())`;
    const { result, seen, problems } = trialOf([PYTHON, '-c', source]);
    expect([await result, seen[0].url, problems]).toEqual([0.5, 'https://news.invalid/a', []]);
  });

  test('a socket that is not HTTP fails the trial that swallows the error, and UDP is refused', async () => {
    const { origin, requests } = await loopback(() => ({}));
    const address = `("127.0.0.1", ${new URL(origin).port})`;
    const raw = python(
      `import socket\ns = socket.create_connection(${address})\ns.send(b"*1 PING")\ntry: s.recv(1)\nexcept OSError: pass\nprint(0.5)`,
    );
    await expect(raw.result).rejects.toThrow(/gave a result, but[\s\S]*is not HTTP/);
    const udp = python(`import socket\nsocket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ${address})`);
    await expect(udp.result).rejects.toThrow(/only TCP can be recorded/);
    expect(requests).toEqual([]);
  });

  test("the user's own sitecustomize still runs", async () => {
    const folder = study({});
    folder.write('sitecustomize.py', 'print(0.3)');
    vi.stubEnv('PYTHONPATH', folder.dir);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await python('pass').result).toBe(0.3);
  });
});

describe('another program', () => {
  const curling = (origin, options) => ({
    pipeline: {
      command: ['sh', '-c', `curl -s ${origin}/seen >&2; curl -s --noproxy 127.0.0.1 ${origin}/round >&2; echo 0.5`],
      ...options,
    },
  });
  const paths = ({ requests }) => [...new Set(requests.map(({ url }) => url.pathname))];

  test('is stopped by the network namespace, and the run is invalid though it swallows the error', async () => {
    const upstream = await loopback(() => ({}));
    const report = await study(curling(upstream.origin)).record();
    expect(reasons(report)).toMatch(/tried to reach the network round the proxy/);
    expect(paths(upstream)).toEqual(['/seen']);
  });

  test('is let through by `isolateNetwork: false`', async () => {
    const upstream = await loopback(() => ({}));
    const report = await study(curling(upstream.origin, { isolateNetwork: false })).record();
    expect([reasons(report), paths(upstream)]).toEqual(['', ['/seen', '/round']]);
  });

  test('gets a warning where the system has no such isolation', async () => {
    const trip = study({ pipeline: { command: ['/bin/sh', '-c', 'echo 0.5'] }, allowSilentTrials: true });
    vi.stubEnv('PATH', trip.dir);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(warnings(await trip.record())).toMatch(/cannot keep the command off the network/);
  });
});
