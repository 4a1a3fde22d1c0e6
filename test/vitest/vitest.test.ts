import { connect } from 'node:net';
import { withEvidence } from 'samefacts/vitest';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { score } from '../../src/index.ts';
import { chat, post, SEARCH, smallRecording } from '../support/small-recording.ts';

describe('withEvidence', () => {
  let small;
  beforeAll(async () => {
    small = await smallRecording();
  });
  afterAll(() => small.remove());

  const firstUrl = async (query) => (await (await post(SEARCH, { query })).json()).results[0].url;

  test('serves searches and stored model calls, to each of two tests at once its own', async () => {
    const realFetch = fetch;
    const agent = async (question) => [
      question.outcome,
      await firstUrl('rates'),
      (await (await chat(question.text)).json()).choices[0].message.content,
    ];
    expect(await Promise.all(['north', 'south/é?'].map((id) => withEvidence(small.path, id, agent)))).toEqual([
      [undefined, 'https://bank.test/north/rates', '0.7'],
      [undefined, 'https://bank.test/south/rates', '0.7'],
    ]);
    expect(fetch).toBe(realFetch);
  });

  test.each([
    ['a search', () => firstUrl('north olds').catch(() => 0.5), /"north olds".*nearest recorded.*"north news"/],
    ['a request that is not awaited', () => void fetch(small.upstream.origin), /no answer to GET http:\/\/127/],
    ['a model call', () => chat('reworded'), /A call to small is not in the recording/],
    [
      'a socket',
      () => connect(new URL(small.upstream.origin).port, '127.0.0.1').on('error', () => {}),
      /bypassed the recorder/,
    ],
    ['a search whose error hides the cause', () => firstUrl('north olds'), /north olds/],
  ])('fails on %s that the recording lacks', async (_name, work, message) => {
    await expect(withEvidence(small.path, 'north', work, { mode: 'exact' })).rejects.toThrow(message);
    expect(small.upstream.requests).toEqual([]);
  });

  test("passes on the test's own failure, and names bad input", async () => {
    await expect(withEvidence(small.path, 'north', () => expect(1).toBe(2))).rejects.toThrow(/expected 1 to be 2/);
    await expect(withEvidence(small.path, 'nort', () => {})).rejects.toThrow(/Did you mean "north"/);
    await expect(withEvidence(small.path, () => {})).rejects.toThrow(/and then a function/);
  });

  test('calls only the live hosts that it is given', async () => {
    const { origin, requests } = small.upstream;
    const page = await withEvidence(small.path, 'north', async () => (await fetch(`${origin}/new.json`)).json(), {
      liveHosts: [origin],
    });
    expect([page, requests.splice(0).length]).toEqual([{ page: 'moved' }, 1]);
  });
});

describe('toBeNoWorseThanBaseline', () => {
  /** Each configuration is given as the probability that it puts on the true outcome of question i. */
  const scored = (configs, length = 60) =>
    score(
      Object.entries(configs).flatMap(([config, right]) =>
        Array.from({ length }, (_, i) => ({
          question_id: `q${i}`,
          config,
          probability: i % 2 ? right(i) : 1 - right(i),
          outcome: i % 2,
        })),
      ),
    );
  const base = (i) => 0.4 + (i % 5) / 10;
  const configs = {
    base,
    same: base,
    sharper: (i) => base(i) + 0.05,
    duller: (i) => base(i) - 0.1,
    noisy: (i) => base(i) + (i % 3 ? 0.15 : -0.18),
  };

  test('passes an identical or better candidate, and prints the interval of one that fails', async () => {
    const report = await scored(configs);
    expect(report).toBeNoWorseThanBaseline({ candidate: 'same' });
    expect(report).toBeNoWorseThanBaseline({ candidate: 'sharper' });
    expect(report).toBeNoWorseThanBaseline({ candidate: 'duller', margin: 0.1 });
    // By hand: the differences are 0.13, 0.11, 0.09, 0.07 and 0.05, so 0.09 +- 2.001 * sqrt(0.0008 / 59).
    expect(() => expect(report).toBeNoWorseThanBaseline()).toThrow(
      '"duller" is worse than "base", on 60 questions.\n  Brier difference +0.0900, 95% interval +0.0826 to +0.0974.',
    );
    expect(() => expect(report).not.toBeNoWorseThanBaseline({ candidate: 'same' })).toThrow(/is no worse/);
  });

  test('fails what it cannot tell', async () => {
    const [noisy, few] = [await scored(configs), await scored({ base, sharper: configs.sharper }, 4)];
    expect(() => expect(noisy).toBeNoWorseThanBaseline({ candidate: 'noisy' })).toThrow(/may be worse/);
    expect(() => expect(few).toBeNoWorseThanBaseline()).toThrow(/may be worse/);
  });

  test('never passes, even under .not, what is invalid or is no comparison', async () => {
    const report = await scored(configs);
    const invalid = { comparisons: [{ ...report.comparisons[0], verdict: 'invalid', reasons: ['It missed.'] }] };
    expect(() => expect(invalid).not.toBeNoWorseThanBaseline()).toThrow(/invalid.*It missed\./s);
    expect(() => expect(Promise.resolve(report)).not.toBeNoWorseThanBaseline()).toThrow(/awaited/);
    expect(() => expect({ comparisons: [] }).toBeNoWorseThanBaseline()).toThrow(/only the baseline/);
    expect(() => expect(report).toBeNoWorseThanBaseline({ candidate: 'duler' })).toThrow(/Did you mean "duller"/);
  });
});
