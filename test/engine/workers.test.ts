import { expect, test } from 'vitest';
import { node, probabilities, trialsIn } from '../support/command.ts';
import { loopback } from '../support/loopback.ts';
import { questions, reasons, services, study } from '../support/study.ts';

/** A Node worker whose `body` answers one trial. */
const worker = (body, setUp = '') => ({
  worker: true,
  command: node(`
    import { createInterface } from 'node:readline';
    ${setUp}
    for await (const line of createInterface({ input: process.stdin })) {
      const { question, config } = JSON.parse(line);
      console.log(JSON.stringify(await (async () => { ${body} })()));
    }`),
});
const named = (...ids) => ids.map((id) => ({ id, text: id, outcome: 1 }));
const searching = (origin) =>
  `const search = async (query) => (await (await fetch('${origin}/search', { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ query }) })).json()).results;`;

test('two processes serve twelve trials, and each request and log goes to its own', async () => {
  const { searchServer, evidence } = await services();
  const pipeline = worker(
    `console.log('about ' + question.id);
     const [{ title }] = await search(question.text);
     console.error('worker ' + process.pid);
     return { probability: 0.5, rationale: title };`,
    searching(searchServer.origin),
  );
  const trip = study({ pipeline, evidence, questions: questions(12) });
  expect(reasons(await trip.record({}, { concurrency: 2 }))).toBe('');
  await searchServer.stop();
  expect(reasons(await trip.replay({}, { concurrency: 2, offline: true }))).toBe('');
  const trials = await trialsIn(trip);
  expect(trials.map(({ rationale }) => rationale)).toEqual(questions(12).map(({ text }) => `${text} 1`));
  for (const { question, stderr } of trials) expect(stderr.match(/about \w+/g)).toEqual([`about ${question}`]);
  expect(new Set(trials.map(({ stderr }) => stderr.match(/worker \d+/)[0])).size).toBeLessThanOrEqual(2);
});

test('a crash, a time-out or a malformed result fails one trial, and the next has a new worker', async () => {
  const pipeline = worker(`
    if (question.id === 'crashes') throw new RangeError('no luck');
    if (question.id === 'quits') process.exit(0);
    if (question.id === 'hangs') for (;;);
    if (question.id === 'garbles') console.log("{'probability': 0.5}");
    return 0.75;`);
  const ids = ['a', 'crashes', 'b', 'hangs', 'c', 'quits', 'd', 'garbles', 'e'];
  const trip = study({ pipeline, questions: named(...ids), timeout: 4, allowSilentTrials: true });
  await trip.record({}, { concurrency: 1 });
  const results = (await trialsIn(trip)).map(({ question, reason, answer }) => [question, reason ?? answer]);
  expect(Object.fromEntries(results)).toEqual({
    ...{ a: 0.75, b: 0.75, c: 0.75, d: 0.75, e: 0.75 },
    crashes: expect.stringMatching(/exited with code 1: RangeError: no luck/),
    hangs: expect.stringMatching(/time limit of 4 s/),
    quits: expect.stringMatching(/exited before it gave a result. A worker stays up/),
    garbles: expect.stringMatching(/not JSON: \{'probability'/),
  });
});

test('a log line that is JSON stops the command, where it would shift every result by one', async () => {
  const pipeline = worker(`process.stdout.write('0.1\\n0.9\\n'); await new Promise(() => {});`);
  const trip = study({ pipeline, allowSilentTrials: true });
  await expect(trip.record()).rejects.toThrow(/more lines of JSON than it was given trials.*0\.9/);
});

test("a configuration never reads another's cache", async () => {
  const { searchServer, evidence } = await services();
  const pipeline = worker(
    'cache[question.text] ??= await search(question.text); return cache[question.text].length ? 0.9 : 0.5;',
    `const cache = {}; ${searching(searchServer.origin)}`,
  );
  const trip = study({ pipeline, evidence, questions: questions(3) });
  await trip.record({}, { concurrency: 1 });
  const report = await trip.replay({ configs: { base: {}, blind: { evidence: 'none' } } }, { concurrency: 1 });
  expect([reasons(report), probabilities(report)]).toEqual(['', { base: [0.9, 0.9, 0.9], blind: [0.5, 0.5, 0.5] }]);
});

test('a search that a worker caches across questions is refused by name', async () => {
  const { searchServer, evidence } = await services();
  const pipeline = worker(
    "cached ??= await search('the news'); return cached.length / 4;",
    `let cached; ${searching(searchServer.origin)}`,
  );
  const report = await study({ pipeline, evidence, questions: questions(3) }).record({}, { concurrency: 1 });
  expect(reasons(report)).toMatch(/filed under question q1.*isolate: true/);
});

test('a file that a worker downloads once is no fault, in any order and under a new prompt', async () => {
  const { searchServer, evidence } = await services();
  const files = await loopback(() => 0.25);
  const pipeline = worker(
    `weight ??= await (await fetch('${files.origin}/weights')).json(); return weight * (await search(config.prompt + question.text)).length;`,
    `let weight; ${searching(searchServer.origin)}`,
  );
  const trip = study({ pipeline, evidence, questions: questions(3) });
  expect(reasons(await trip.record({}, { concurrency: 1 }))).toBe('');
  await files.stop();
  const later = { questions: questions(3).reverse(), configs: { base: {}, other: { prompt: 'on ' } } };
  const report = await trip.replay(later, { concurrency: 2 });
  expect([reasons(report), probabilities(report).other]).toEqual(['', [0.75, 0.75, 0.75]]);
});

test('under isolate, no trial meets the state of another', async () => {
  const pipeline = worker('return ++served / 10;', 'let served = 0;');
  const trip = study({ pipeline, questions: questions(3), isolate: true, allowSilentTrials: true });
  expect(probabilities(await trip.record({}, { concurrency: 1 }))).toEqual({ base: [0.1, 0.1, 0.1] });
});

test("a Node child has each trial's clock, in UTC, and its deadlines pass", async () => {
  const pipeline = worker(`
    const deadline = Date.now() + 30;
    while (Date.now() < deadline);
    return { probability: 0.5, rationale: new Date().toISOString() + ' ' + new Date().getHours() };`);
  const asked = ['2024-03-01T10:00:00.000Z', '2021-07-09T23:30:00.000Z'].map((asOf) => ({
    id: asOf,
    text: asOf,
    asOf,
  }));
  const scenario = { recording: 'study.db', pipeline, questions: asked, configs: { base: {} }, clock: 'asOf' };
  const trip = study({});
  trip.write('s.json', JSON.stringify({ ...scenario, allowSilentTrials: true }));
  const { code, stderr } = await trip.run(['record', 's.json', '--concurrency', '1'], { TZ: 'Asia/Tokyo' });
  expect(code, stderr).toBe(0);
  expect((await trialsIn(trip)).map(({ rationale }) => rationale).sort()).toEqual([
    '2021-07-09T23:30:00.000Z 23',
    '2024-03-01T10:00:00.000Z 10',
  ]);
});
