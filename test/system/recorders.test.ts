// What real recorders write, imported.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../scripts/chromium.mjs';
import { importTraffic } from '../../src/commands/import.ts';
import { loopback } from '../support/loopback.ts';
import { ROOT, workspace } from '../support/workspace.ts';
import { contentsOf } from '../transfer/traffic-files.ts';

const BODIES = {
  '/search': Buffer.from('{"results":[{"url":"u","content":"Zürich"}],"response_time":1}'),
  '/bytes': Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)),
  '/zipped': Buffer.from('{"text":"Unzipped"}'),
};

const serve = () =>
  loopback(({ url: { pathname } }, response) => {
    if (pathname === '/cut')
      return response.writeHead(200, { 'content-length': 99 }).write('The start', () => response.destroy()) && response;
    if (pathname === '/bytes') return response.writeHead(200, { 'content-type': 'image/png' }).end(BODIES[pathname]);
    if (!BODIES[pathname])
      return response
        .writeHead(200, { 'content-type': 'text/html' })
        .end('<html><link rel="icon" href="data:,"></html>');
    response.setHeader('content-type', 'application/json');
    return pathname === '/zipped'
      ? response.setHeader('content-encoding', 'gzip').end(gzipSync(BODIES[pathname]))
      : response.end(BODIES[pathname]);
  });

async function expectWhole(file, into) {
  const { warnings } = await importTraffic([file], { into });
  const exchanges = (await contentsOf(into))
    .map((each) => [new URL(each.url).pathname, each])
    .filter(([path]) => path !== '/');
  expect(Object.fromEntries(exchanges.map(([path, { body }]) => [path, body]))).toEqual(BODIES);
  expect(new Map(exchanges).get('/search')).toMatchObject({ query: 'rates', documents: [{ text: 'Zürich' }] });
  return warnings.join();
}

test("Playwright's HARs and traces, and one saved without content", async () => {
  const [{ origin }, browser] = await Promise.all([serve(), launchChromium()]);
  onTestFinished(() => browser.close());
  const { path } = workspace();
  async function browse(recordHar, trace) {
    const context = await browser.newContext({ recordHar });
    if (trace) await context.tracing.start({ snapshots: true });
    const page = await context.newPage();
    await page.goto(origin);
    await page.evaluate(async () => {
      const read = (...asked) =>
        fetch(...asked)
          .then((reply) => reply.arrayBuffer())
          .catch(() => {});
      await read('/search', {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: '{"query":"rates"}',
      });
      for (const address of ['/bytes', '/zipped', '/cut']) await read(address);
    });
    await page.waitForLoadState('networkidle');
    if (trace) await context.tracing.stop({ path: trace });
    await context.close();
    return trace ?? recordHar.path;
  }
  const ways = [
    [{ path: path('embedded.har') }],
    [{ path: path('attached.har'), content: 'attach', mode: 'minimal' }],
    [{ path: path('packed.zip') }],
    [undefined, path('trace.zip')],
  ];
  for (const way of ways) {
    const file = await browse(...way);
    expect(await expectWhole(file, `${file}.db`), file).toContain('left out 1 entry: the request failed');
  }
  const omitted = await browse({ path: path('omitted.har'), content: 'omit', mode: 'minimal' });
  await expect(importTraffic([omitted], { into: path('r.db') })).rejects.toThrow(
    /without its response body.*Save it with content/,
  );
}, 600_000);

test("nock's fixtures", async () => {
  const { origin } = await serve();
  const script = `
    import nock from 'nock';
    import http from 'node:http';
    nock.recorder.rec({ output_objects: true, dont_print: true });
    for (const [path, body] of [['/search', '{"query":"rates"}'], ['/bytes'], ['/zipped']]) {
      const options = { method: body ? 'POST' : 'GET' };
      await new Promise((done) => http.request('${origin}' + path, options, (reply) => reply.resume().on('end', done)).end(body));
    }
    process.on('exit', () => console.log(JSON.stringify(nock.recorder.play())));`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT });
  const { path } = workspace({ 'q.json': stdout });
  expect(await expectWhole(path('q.json'), path('r.db'))).not.toContain('left out');
}, 600_000);
