import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { compare, record, replay } from 'samefacts';
import { expect, onTestFinished, test } from 'vitest';
import { view } from '../../dist/index.js';
import { compareStored } from '../../src/commands/compare.ts';
import { auditedParts, renderHtml } from '../../src/report/html.ts';
import { chatReply, loopback } from '../support/loopback.ts';
import { CLI, ROOT, workspace } from '../support/workspace.ts';

async function study() {
  const model = await loopback(({ json }) => chatReply(json.messages[0].content));
  const page = await loopback((_, response) => response.end('<h1>Rain is due</h1>'));
  const folder = workspace();
  const write = (prompt, more = '') =>
    folder.write(
      'my study/s.mjs',
      `if (!(await import('node:worker_threads')).isMainThread) console.log('loading');
      export default {
        recording: 'r.db', questions: [0, 1, 2].map((id) => ({ id: 'q' + id, text: 'Rain?', outcome: 1 })),
        configs: { low: { prompt: '0.2' }, high: { prompt: '${prompt}' } },
        async pipeline({ config }) {
          await (await fetch('${page.origin}/news')).text();
          const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: config.prompt }] });
          const reply = await fetch('${model.origin}/v1/chat/completions', { method: 'POST', headers: { 'content-type': 'application/json' }, body });
          return Number((await reply.json()).choices[0].message.content);
        }, ${more}
      };`,
    );
  const scenario = write('0.8');
  await record(scenario);
  return { ...folder, scenario, edit: write, recording: folder.path('my study/r.db'), report: await replay(scenario) };
}

async function ask(url, options = {}) {
  const [response] = await once(request(url, { agent: false, ...options }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

async function pageAt(url) {
  const { served, questions } = JSON.parse(/id="study">(.*?)<\/script>/.exec((await ask(url)).body)[1]);
  return { questions, ask: (path, id) => ask(`${url}${path}?page=${served}&id=${id}`) };
}

test('view answers only its own page, changes nothing, and lets a replay run beside it', async () => {
  const { scenario, recording, edit, path } = await study();
  const before = readFileSync(recording);
  const { url, close } = await view(scenario);
  onTestFinished(close);
  const page = await pageAt(url);
  const textsOf = async (from) => JSON.parse((await from.ask('question', 'q1')).body).texts.map(({ text }) => text);
  expect(await textsOf(page)).toEqual(expect.arrayContaining(['<h1>Rain is due</h1>', 'model: m', '0.8']));
  expect(JSON.parse((await page.ask('audits')).body)['evidence-tiles']).toContain('How it was served');
  expect((await page.ask('question', 'q9')).status).toBe(404);

  const refusals = [
    [{ headers: { host: `rebound.example:${new URL(url).port}` } }, 403],
    [{ headers: { origin: 'https://elsewhere.example' } }, 403],
    [{ headers: { 'sec-fetch-site': 'cross-site' } }, 403],
    [{ method: 'POST' }, 405],
    [{ path: '/r.db' }, 404],
    [{ path: '/question?page=old&id=q1' }, 409],
  ];
  for (const [options, status] of refusals) {
    const refusal = await ask(url, options);
    expect([refusal.status, refusal.headers['content-type']]).toEqual([status, 'text/plain; charset=utf-8']);
    expect(refusal.body).not.toContain('Rain');
  }
  await expect(view(recording, { port: Number(new URL(url).port) })).rejects.toThrow(/cannot be used.*--port/);
  expect(readFileSync(recording).equals(before)).toBe(true);

  await replay(edit('0.9'));
  expect(readdirSync(path('my study')).sort()).toEqual(['r.db', 's.mjs']);
  expect(await textsOf(await pageAt(url))).toContain('0.9');
  expect(await textsOf(page)).not.toContain('0.9');
});

test('the command prints its address alone, and stops cleanly; bad input is refused before it listens', async () => {
  const { run, recording } = await study();
  const running = run(['view', 'my study/s.mjs', '--json', '--config', 'high']);
  onTestFinished(() => running.child.kill());
  const [printed] = await once(running.child.stdout, 'data');
  expect((await pageAt(JSON.parse(printed).url)).questions[0].forecasts).toHaveLength(1);
  running.child.kill('SIGINT');
  expect(await running).toMatchObject({ code: 0, stderr: '' });
  await expect(view(`${recording}x`)).rejects.toMatchObject({ name: 'InputError', message: /No recording at/ });
  await expect(view(recording, { runs: [99] })).rejects.toThrow(/has no finished run 99/);
});

test("the page's command reproduces from any folder of a clone, after an edit and a replay, and stores nothing", async () => {
  const { dir, path, edit, recording, scenario } = await study();
  const shell = (command, cwd) => execFileSync('sh', ['-c', command], { cwd, encoding: 'utf8', stdio: 'pipe' });
  const samefacts = `"${process.execPath}" "${CLI}"`;
  shell(`git init -q "${dir}" && ${samefacts} compare s.mjs --metric log --output page.html`, path('my study'));
  const { comparisons } = await compare(scenario, { metric: 'log' });
  await replay(edit('0.1', "gate: { metric: 'log', margin: 0.5 },"));
  const before = readFileSync(recording);

  const { parseHTML } = await import('linkedom');
  const command = parseHTML(readFileSync(path('my study/page.html'), 'utf8')).document.querySelector('pre.command');
  mkdirSync(path('elsewhere'));
  const again = shell(`${command.textContent.replace('npx samefacts', samefacts)} --json`, path('elsewhere'));
  expect(JSON.parse(again).comparisons).toEqual(comparisons);
  expect(readdirSync(path('my study'))).toContain('reproduced.html');
  expect(readFileSync(recording).equals(before)).toBe(true);
});

test('the command names the scenario where that has outcomes which the recording lacks', async () => {
  const { edit, report } = await study();
  expect(report.reproduce).toMatch(/compare '.*r\.db' --run 2 --run 3$/);
  const edited = edit('0.8', "questions: [0, 1, 2].map((id) => ({ id: 'q' + id, text: 'Rain?', outcome: 0 })),");
  expect((await compare(edited)).reproduce).toMatch(/compare '.*s\.mjs' --run 2 --run 3$/);
});

test('a verdict that rests on the pool is not shown until the evidence has been checked', async () => {
  const recording = `${ROOT}/recordings/demo.db`;
  const [quick, whole] = [await compareStored(recording, {}, { audits: false }), await compare(recording)];
  const first = renderHtml(quick, { served: 'v' }, { auditing: true }).replace(/<(script|style).*?<\/\1>/gs, '');
  expect(first).toContain(`careful against baseline: checking`);
  expect(first).toContain(`difference is ${whole.comparisons[0].difference.toFixed(4)}`);
  expect(first).not.toMatch(/is better than|is equivalent|class="verdict good/);
  expect(auditedParts(whole).verdicts).toContain('careful is better than baseline');
});
