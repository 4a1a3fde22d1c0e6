import { expect, onTestFinished, test, vi } from 'vitest';
import { agentStudy, travel } from '../support/habits.ts';
import { questions, reasons } from '../support/study.ts';

const AS_OF = '2024-03-01T00:00:00.000Z';
const dated = (count) => questions(count).map((question) => ({ ...question, asOf: AS_OF }));
const promptsOf = ({ model }) => model.requests.map(({ json }) => json.messages[0].content);

/** An agent that searches first, so that some time has passed, and then puts `time` in its prompt. */
const telling = (time, imports = '') => `${imports}
  import { chat, search } from './clients.ts';
  export default async ({ question }) => {
    const started = Date.now();
    const found = await search(question.text);
    return chat(String(${time}), found);
  };`;

const WAYS_TO_TELL_THE_TIME = {
  'new Date().toISOString()': AS_OF,
  'new Date()': 'Fri Mar 01 2024 00:00:00 GMT+0000 (Coordinated Universal Time)',
  'Date()': 'Fri Mar 01 2024 00:00:00 GMT+0000 (Coordinated Universal Time)',
  "new Date().toLocaleString('en-GB')": '01/03/2024, 00:00:00',
  'JSON.stringify({ at: new Date(Date.now()) })': `{"at":"${AS_OF}"}`,
  'new Date(Date.now() - 7 * 864e5).toJSON()': '2024-02-23T00:00:00.000Z',
  'new Date(new Date()).toJSON()': AS_OF,
  'new Date(new Date().setDate(0)).toJSON()': '2024-02-29T00:00:00.000Z',
  'new Date().setHours(1, 0, 0, 0)': '1709254800000',
  'new Date().getMilliseconds()': '0',
  "new Intl.DateTimeFormat('en-GB', { dateStyle: 'long' }).format()": '1 March 2024',
  "new Intl.DateTimeFormat('en', { fractionalSecondDigits: 3 }).format(new Date())": '000',
  "dayjs().subtract(1, 'month').toISOString()": '2024-02-01T00:00:00.000Z',
  'DateTime.now().minus({ days: 1 }).toISO()': '2024-02-29T00:00:00.000+00:00',
  "Math.round((Date.parse('2024-03-11') - Date.now()) / 864e5)": '10',
  '[new Date(0).toJSON(), new Date() instanceof Date, new Date().constructor === Date]':
    '1970-01-01T00:00:00.000Z,true,true',
};

test("under clock: 'asOf', every way to tell the time gives the question's, in any time zone", async () => {
  vi.stubEnv('TZ', 'America/Los_Angeles');
  onTestFinished(() => vi.unstubAllEnvs());
  const imports = "import dayjs from 'dayjs'; import { DateTime } from 'luxon';";
  const agent = telling(`[${Object.keys(WAYS_TO_TELL_THE_TIME)}].join('\\n')`, imports);
  const study = await agentStudy(agent, { questions: dated(1), clock: 'asOf' });
  const { Date: before } = globalThis;
  expect(await study.record()).toMatchObject({ trusted: true, reproduction: { faults: [] } });
  expect(promptsOf(study)[0].split('\n')).toEqual(Object.values(WAYS_TO_TELL_THE_TIME));
  expect([globalThis.Date === before, process.env.TZ]).toEqual([true, 'America/Los_Angeles']);
});

test("under clock: 'recorded', a timestamp is the time of recording, and replays a day later in another zone", async () => {
  const agent = `import { chat, search } from './clients.ts';
    export default async ({ question }) => {
      await search('background');
      const found = await search(question.text, { since: Math.floor(Date.now() / 1000) - 7 * 86400 });
      return chat(new Date().toISOString(), \`\${new Date()}, or \${Date.now()}\`, found);
    };`;
  const settings = { questions: dated(3), clock: 'recorded', configs: { base: { members: 2 } } };
  const study = await agentStudy(agent, settings);
  const started = Date.now();
  await study.record();
  for (const prompt of promptsOf(study))
    expect(Date.parse(prompt)).toSatisfy((at) => at >= started && at <= Date.now());

  travel(30);
  expect((await study.replay()).configs).toMatchObject([
    { valid: true, brier: expect.closeTo(0.01, 9), modelCalls: { live: 0 }, evidence: { exact: 12, pool: 0 } },
  ]);
  expect((await study.check()).gate.exitCode).toBe(0);
});

test('deadlines pass, timers fire, and rate limiters that trials share keep their pace', async () => {
  const agent = `import PQueue from 'p-queue';
    import { search } from './clients.ts';
    const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    const queue = new PQueue({ interval: 30, intervalCap: 1 });
    let next = 0;
    function throttle() {
      next = Math.max(next + 40, Date.now());
      return sleep(next - Date.now());
    }
    export default async ({ question }) => {
      const [began, real] = [new Date(), performance.now()];
      for (const end = Date.now() + 5; Date.now() < end; );
      for (const end = new Date(Date.now() + 20); new Date() < end; ) await sleep(2);
      const later = new Date();
      later.setSeconds(later.getSeconds() + 1);
      const drift = new Date() - began - (performance.now() - real);
      if (Math.abs(drift) > 20 || Date.now() - began < 25 || later - began < 1025) throw new Error('The clock stood still.');
      await queue.add(() => {});
      await throttle();
      await search(question.text);
      return { probability: 0.5, details: { turn: next } };
    };`;
  const years = questions(4).map((question, at) => ({ ...question, asOf: `${2024 - at}-03-01` }));
  const study = await agentStudy(agent, { questions: years, clock: 'asOf', timeout: 20 });
  const started = performance.now();
  expect(reasons(await study.record())).toBe('');
  expect(performance.now() - started).toBeGreaterThan(3 * 40);
});

test('a request is signed with the real time, by a package or by a function of your own', async () => {
  const agent = `import { AwsClient } from 'aws4fetch';
    import { WEB } from './clients.ts';
    const aws = new AwsClient({ accessKeyId: 'test', secretAccessKey: 'test', service: 's3', region: 'us-east-1' });
    const signedHeaders = () => ({ 'x-signed-at': new Date().toISOString() });
    export default async () => {
      await aws.fetch(WEB + '/' + new Date().getFullYear(), { headers: signedHeaders() });
      return 0.5;
    };`;
  const study = await agentStudy(agent, { questions: dated(1), clock: 'asOf' });
  await study.record();
  const [{ url, headers }] = study.web.requests;
  const amazon = headers['x-amz-date'].replace(/(....)(..)(..)T(..)(..)/, '$1-$2-$3T$4:$5:');
  expect(url.pathname).toBe('/2024');
  for (const time of [amazon, headers['x-signed-at']]) expect(Date.now() - Date.parse(time)).toBeLessThan(60_000);
});
