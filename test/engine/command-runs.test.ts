import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { record, replay } from '../../src/index.ts';
import { node, trialsIn } from '../support/command.ts';
import { chatReply, loopback } from '../support/loopback.ts';
import { workspace } from '../support/workspace.ts';

const questionsNamed = (...ids) => ids.map((id) => ({ id, text: id, outcome: 1 }));
const scenarioOf = (pipeline, rest = {}) => ({
  recording: workspace().path('r.db'),
  questions: questionsNamed('q'),
  configs: { only: {} },
  pipeline,
  ...rest,
});

describe.skipIf(process.platform === 'win32')('a shell command', () => {
  test('that fails in one trial gets its own error, without its key, and the others finish', async () => {
    const key = 'sk-Lw83Pn5Tc29Hs7Vy41Dq';
    vi.stubEnv('OPENAI_API_KEY', key);
    onTestFinished(() => void vi.unstubAllEnvs());
    const script = `case $(cat) in
      *missing*) no-such-program ;; *crashes*) echo "bad key $OPENAI_API_KEY" >&2; exit 9 ;; *silent*) ;;
      *floods*) yes ;; *range*) echo 1.2 ;; *) echo 0.75 ;; esac`;
    const questions = questionsNamed('missing', 'crashes', 'silent', 'floods', 'range', 'fine');
    const scenario = scenarioOf({ command: ['sh', '-c', script] }, { questions, allowSilentTrials: true });
    const report = await record(scenario);
    expect(report.trusted).toBe(false);
    const results = (await trialsIn(scenario)).map(({ question, reason, answer }) => [question, reason ?? answer]);
    expect(Object.fromEntries(results)).toEqual({
      missing: expect.stringMatching(/code 127.*no-such-program.*not found/),
      crashes: expect.stringMatching(/code 9: bad key/),
      silent: expect.stringMatching(/printed no result/),
      floods: expect.stringMatching(/over 64 MB/),
      range: expect.stringMatching(/1\.2/),
      fine: 0.75,
    });
    expect(JSON.stringify([report, await trialsIn(scenario)])).not.toContain(key);
  });

  test('that runs out of time leaves its standard error in the recording', async () => {
    const scenario = scenarioOf({ command: ['sh', '-c', 'echo "step 3 of 9" >&2; sleep 600'] }, { timeout: 2 });
    await record(scenario);
    expect(await trialsIn(scenario)).toMatchObject([{ status: 'failed', stderr: 'step 3 of 9\n' }]);
  });

  test('ends on Ctrl-C', async () => {
    const pipeline = { command: ['sh', '-c', 'echo $$ > p; mv p pid; exec sleep 600'] };
    const folder = workspace({ 's.json': JSON.stringify(scenarioOf(pipeline)) });
    const running = folder.run(['record', 's.json']);
    await vi.waitFor(() => expect(existsSync(folder.path('pid'))).toBe(true), { timeout: 60_000 });
    running.child.kill('SIGINT');
    expect((await running).code).toBe(130);
    const stateOf = () =>
      spawnSync('ps', ['-o', 'stat=', '-p', readFileSync(folder.path('pid'), 'utf8').trim()]).stdout;
    await vi.waitFor(() => expect(String(stateOf())).toMatch(/^\s*(Z|$)/), { timeout: 30_000 });
  });
});

test("a command's live requests go through the user's own proxy, within the host's limit", async () => {
  let [open, most] = [0, 0];
  const corporate = await loopback(async () => {
    most = Math.max(most, ++open);
    await new Promise((resolve) => setTimeout(resolve, 50));
    open--;
    return 0.6;
  });
  const origin = await loopback(() => 0.1);
  vi.stubEnv('http_proxy', corporate.origin);
  for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '');
  onTestFinished(() => void vi.unstubAllEnvs());
  const command = node(`
    const replies = await Promise.all([1, 2, 3].map((n) => fetch('${origin.origin}/' + n)));
    console.log(await replies[0].text());`);
  const { rows } = await record(scenarioOf({ command }, { live: { limits: { '127.0.0.1': { concurrency: 1 } } } }));
  expect(rows[0].forecasts[0].probability).toBe(0.6);
  expect([corporate.requests.length, most, origin.requests]).toEqual([3, 1, []]);
});

test.each([
  ["'/prices.json'", true],
  ["'/markets/' + id", false],
])(
  "a command that calls a model and gets only %s is warned of, unless that is its question's own",
  async (path, isWarned) => {
    const { origin } = await loopback(({ method }) => (method === 'GET' ? {} : chatReply(0.5)));
    const command = node(`
    const { id } = JSON.parse(process.getBuiltinModule('node:fs').readFileSync(0)).question;
    await fetch('${origin}' + ${path});
    await fetch('${origin}/v1/chat/completions', { method: 'POST', body: '{"model":"m","messages":[]}' });
    console.log(0.5);`);
    const report = await record(scenarioOf({ command }, { questions: questionsNamed('a', 'b') }), { concurrency: 1 });
    expect([report.trusted, /asked for no evidence/.test(report.configs[0].warnings.join())]).toEqual([true, isWarned]);
  },
);

test.each([
  ['a child process', () => spawnSync(process.execPath, ['-v'])],
  ['a worker thread', () => new Worker('', { eval: true })],
])('%s in an in-process trial is reported, and spoils a trial that then makes no request', async (name, start) => {
  const { origin } = await loopback(() => 0.6);
  const scenario = scenarioOf(async () => start() && (await fetch(origin)).json());
  const recorded = await record(scenario);
  expect([recorded.trusted, recorded.configs[0].warnings.join()]).toEqual([true, expect.stringContaining(name)]);
  const silent = await replay({ ...scenario, pipeline: () => start() && 0.6 });
  expect([silent.trusted, silent.configs[0].reasons.join()]).toEqual([
    false,
    expect.stringMatching(/no visible request/),
  ]);
});
