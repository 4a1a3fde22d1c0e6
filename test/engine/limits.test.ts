import { expect, test } from 'vitest';
import { loopback } from '../support/loopback.ts';
import { questions, study } from '../support/study.ts';

/** The first question's trial asks for ever, and catches whatever goes wrong. */
async function looping(answer, settings) {
  const server = await loopback(answer);
  let turns = 0;
  const pipeline = async ({ question }) => {
    while (question.id === 'q1') {
      turns++;
      await fetch(`${server.origin}/${turns}`).then(
        (response) => response.text(),
        () => {},
      );
    }
    return (await fetch(server.origin)).ok ? 0.5 : 0;
  };
  const recorded = study({ pipeline, questions: questions(4), onFailure: 'half', ...settings });
  const report = await recorded.record();
  const failed = recorded.sql("SELECT question, reason FROM trials WHERE status = 'failed'");
  return { report, failed, live: server.requests.length - 3, turns: () => turns };
}

test('a trial that asks for ever fails alone, and its loop comes to rest', async () => {
  const { report, failed, live, turns } = await looping(() => 1, { limits: { requests: 40 } });
  expect(failed).toEqual([
    { question: 'q1', reason: expect.stringMatching(/more than 40 requests.*limits\.requests/) },
  ]);
  expect([live, report.trusted]).toEqual([40, true]);
  const atTheEnd = turns();
  await new Promise((resolve) => setTimeout(resolve, 50));
  expect(turns()).toBe(atTheEnd);
});

test('so does one that downloads for ever', async () => {
  const { failed, live } = await looping(() => 'x'.repeat(300_000), { limits: { megabytes: 1 } });
  expect(failed).toEqual([{ question: 'q1', reason: expect.stringMatching(/more than 1 MB.*limits\.megabytes/) }]);
  expect(live).toBe(4);
});

test('a loop that outlives its time limit blocks no other trial', async () => {
  const slowly = ({ url }) => new Promise((resolve) => setTimeout(resolve, url.pathname === '/' ? 0 : 50, 1));
  const { failed } = await looping(slowly, { timeout: 2 });
  expect(failed).toEqual([{ question: 'q1', reason: expect.stringContaining('time limit of 2 s') }]);
});
