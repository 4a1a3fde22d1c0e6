// The ordinary habits of real agents: each gives the right number, or is refused by name and right with one line.
import { describe, expect, test } from 'vitest';
import { agentStudy, travel } from '../support/habits.ts';
import { questions, reasons, warnings } from '../support/study.ts';

const RIGHT = { valid: true, brier: expect.closeTo(0.01, 9) };
const ISOLATE = { isolate: true };
const backwards = { questions: questions(12).reverse() };

/** `find` is how the agent searches. */
const agentWith = (find, asked = 'await find(question.text)') => `import { chat, search, WEB } from './clients.ts';
  ${find}
  export default async ({ question, config }) => chat(config.prompt, ${asked});`;
const PLAIN = 'const find = search;';
const CACHE = `const cache = new Map();
  const find = (query) => cache.get(query) ?? cache.set(query, search(query)).get(query);`;

describe('a cache of searches', () => {
  const configs = { base: {}, blind: { evidence: 'none' } };

  test("never hands the baseline's results to a candidate", async () => {
    const study = await agentStudy(agentWith(CACHE), { configs });
    const recorded = await study.record();
    expect(recorded.trusted).toBe(false);
    expect(reasons(recorded)).toMatch(/did without the search "Will event \d+ happen\?".*cache.*`isolate: true`/);
    const refused = await study.replay();
    expect([refused.comparisons[0].verdict, reasons(refused)]).toEqual([
      'invalid',
      expect.stringContaining('isolate: true'),
    ]);

    expect((await study.replay(ISOLATE)).configs).toMatchObject([RIGHT, { valid: true, brier: 0.25 }]);
  });

  test('is named for an API that no provider reads', async () => {
    const study = await agentStudy(agentWith(CACHE), { evidence: { sources: [] } });
    expect(warnings(await study.record())).toMatch(/fewer requests.*cache.*`isolate: true`/);
  });

  test('is found by a replay, if it was added after recording', async () => {
    const study = await agentStudy(agentWith(PLAIN), { configs });
    await study.record();
    study.write('agent.ts', agentWith(CACHE));
    expect(reasons(await study.replay())).toMatch(/keeps state between trials.*cache.*`isolate: true`/);
  });

  test('with one query for all questions, gives no other score in another order', async () => {
    const study = await agentStudy(agentWith(CACHE, "await find('the news'), await search(question.text)"));
    expect(reasons(await study.record({}, { concurrency: 1 }))).toContain('did without the search "the news"');
    expect((await study.replay(backwards)).configs).toMatchObject([{ valid: false, brier: null }]);
    expect(reasons(await study.replay(ISOLATE))).toContain('run `samefacts record` again');

    await study.record(ISOLATE);
    expect((await study.replay({ ...ISOLATE, ...backwards })).configs).toMatchObject([RIGHT]);
  });
});

const QUEUES = {
  'p-queue': `import PQueue from 'p-queue';
    const queue = new PQueue({ concurrency: 2 });
    const find = (query) => queue.add(() => search(query));`,
  'p-limit 3': `import pLimit from 'p-limit-3';
    const limit = pLimit(2);
    const find = (query) => limit(() => search(query));`,
  'p-limit 4': `import pLimit from 'p-limit-4';
    const limit = pLimit(2);
    const find = (query) => limit(() => search(query));`,
  DataLoader: `import DataLoader from 'dataloader';
    const loader = new DataLoader((queries) => Promise.all(queries.map((query) => search(query))));
    const find = (query) => loader.load(query);`,
};

describe.each(Object.entries(QUEUES))('%s, shared by trials', (_, queue) => {
  const configs = { base: {}, reworded: { prompt: 'What is known? ' } };
  const agent = agentWith(queue, 'await find(config.prompt + question.text)');

  test('is refused by name, and isolate leaves no search in the wrong pool', async () => {
    const study = await agentStudy(agent, { configs });
    const recorded = await study.record();
    expect([recorded.trusted, reasons(recorded)]).toEqual([false, expect.stringMatching(/batcher.*`isolate: true`/)]);
    expect((await study.replay()).comparisons[0].verdict).toBe('invalid');

    expect(await study.record(ISOLATE)).toMatchObject({ trusted: true, reproduction: { faults: [] } });
    expect((await study.replay(ISOLATE, { concurrency: 24 })).configs).toMatchObject([RIGHT, RIGHT]);
  });

  test('is found by a replay, if the recording was made one trial at a time', async () => {
    const study = await agentStudy(agent, { configs });
    await study.record(ISOLATE, { concurrency: 1 });
    const replayed = await study.replay({}, { configs: ['reworded'] });
    expect([replayed.trusted, reasons(replayed)]).toEqual([false, expect.stringContaining('`isolate: true`')]);
  });
});

describe('a recorded configuration that sees other evidence', () => {
  const agent = `import { readFileSync } from 'node:fs';
    ${agentWith("const find = (query) => search(readFileSync(new URL('prefix.txt', import.meta.url)) + query);")}`;

  test('is invalid, until the scenario says that the code has changed', async () => {
    const study = await agentStudy(agent, { questions: questions(2) }, { 'prefix.txt': '' });
    await study.record();
    study.write('prefix.txt', 'News: ');
    const replayed = await study.replay();
    expect(replayed.configs[0].findings).toMatchObject([{ code: 'diverged', invalid: true, questions: ['q1', 'q2'] }]);
    expect(reasons(replayed)).toMatch(/new evidence, from the search "News: Will.*`revision: 2`/);
    expect((await study.check()).gate.exitCode).toBe(3);

    expect((await study.replay({ revision: 2 })).configs).toMatchObject([RIGHT]);
  });

  test('is valid after an edit that shows', async () => {
    const study = await agentStudy(agent, { questions: questions(2) }, { 'prefix.txt': '' });
    await study.record();
    study.write('agent.ts', agentWith("const find = (query) => search('News: ' + query);"));
    expect((await study.replay()).configs).toMatchObject([RIGHT]);
  });
});

describe('a download that is made once', () => {
  const DOWNLOAD = `let table;
    const find = async (query) => {
      table ??= fetch(WEB + '/table.json').then((response) => response.json());
      return (await table).page + (await search(query));
    };`;

  test('is no fault, and replays whichever trial comes first', async () => {
    const configs = { base: {}, other: { prompt: 'Be brief.' } };
    const study = await agentStudy(agentWith(DOWNLOAD), { configs });
    expect(await study.record()).toMatchObject({ trusted: true, reproduction: { faults: [] } });
    await study.web.stop();
    expect((await study.replay(backwards)).configs).toMatchObject([RIGHT, RIGHT]);
    expect((await study.replay(backwards, { configs: ['other'], concurrency: 1 })).configs).toMatchObject([RIGHT]);
    expect((await study.replay(ISOLATE)).configs).toMatchObject([RIGHT, RIGHT]);
    expect((await study.check(backwards)).gate.exitCode).toBe(0);
  });

  test.each([
    ['await ', {}],
    ['', ISOLATE],
  ])('is recorded once if the module makes it as it loads: %j, %j', async (wait, settings) => {
    const onImport = `const table = ${wait}fetch(WEB + '/table.json').then((response) => response.json());
      const find = async (query) => (await table).page + (await search(query));`;
    const study = await agentStudy(agentWith(onImport), settings);
    expect(await study.record()).toMatchObject({ trusted: true, reproduction: { faults: [] } });
    expect(study.web.requests.filter(({ method }) => method === 'GET')).toHaveLength(1);
    await study.web.stop();
    expect((await study.replay(backwards)).configs).toMatchObject([RIGHT]);
    study.write('agent.ts', agentWith(onImport.replace('table.json', 'other.json')));
    await expect(study.replay()).rejects.toThrow(
      /no answer to GET \S+other\.json, which the pipeline asks for as it loads/,
    );
  });

  test('does not hide that a prompt never reached the pipeline', async () => {
    const deaf = agentWith(DOWNLOAD).replace('config.prompt', "''");
    const study = await agentStudy(deaf, { configs: { base: {}, other: { prompt: 'Be brief.' } } });
    await study.record();
    expect((await study.replay()).comparisons[0].reasons).toEqual([expect.stringContaining('never reached')]);
  });

  test("does not open one question's pages to another", async () => {
    const page = "await fetch(WEB + '/' + (config.prompt || question.id)).then((response) => response.text())";
    const configs = { base: {}, nosy: { prompt: 'q1' } };
    const study = await agentStudy(agentWith('', page), { questions: questions(3), configs });
    await study.record();
    const replayed = await study.replay();
    expect(replayed.configs).toMatchObject([{ valid: true }, { valid: false }]);
    expect(reasons(replayed)).toMatch(/has GET \S+\/q1 only for question q1/);
  });
});

describe("today's date in the prompt", () => {
  const agent = agentWith(PLAIN, "'Today is ' + new Date().toISOString().slice(0, 10), await find(question.text)");

  test('is named on the day, is not paid for again on the next, and replays with one line', async () => {
    const study = await agentStudy(agent, { questions: questions(2) });
    const recorded = await study.record();
    expect(warnings(recorded)).toMatch(/will not reproduce.*Today is.*`clock: 'recorded'`/);
    expect(warnings(recorded)).not.toContain('ignoreParams');

    travel(30);
    expect(reasons(await study.replay())).toContain("`clock: 'recorded'`");
    expect((await study.check()).gate).toMatchObject({
      exitCode: 3,
      checks: [{ message: expect.stringContaining("clock: 'recorded'") }],
    });
    expect((await study.check({ clock: 'recorded' })).gate.exitCode).toBe(0);
    expect(study.model.requests).toHaveLength(2);
  });

  test('can be left out of matching by the path that a message shows', async () => {
    const study = await agentStudy(agent, { questions: questions(2) });
    const [, path] = /(messages\S+) is "Today/.exec(warnings(await study.record()));
    travel(30);
    expect((await study.check({ evidence: { ignoreParams: [path] } })).gate.exitCode).toBe(0);
  });

  test('is named when it is paid for, if it shows only as a count of days', async () => {
    const days = agentWith(PLAIN, "Math.floor(Date.now() / 864e5) + ' days', await find(question.text)");
    const study = await agentStudy(days, { questions: questions(2) });
    await study.record();
    travel(30);
    expect(warnings(await study.replay())).toMatch(/paid for a model call.*`clock: 'recorded'`/);
  });

  test('needs isolate too, if it is read as the module loads', async () => {
    const early = agentWith(`${PLAIN} const today = new Date().toJSON();`, 'today, await find(question.text)');
    const study = await agentStudy(early, { questions: questions(2), clock: 'recorded' });
    await study.record();
    expect(reasons(await study.replay())).toContain('reads the clock as it loads, set `isolate: true`');
    await study.record(ISOLATE);
    travel(30);
    expect((await study.replay(ISOLATE, { offline: true })).configs).toMatchObject([RIGHT]);
  });
});
