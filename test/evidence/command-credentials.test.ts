import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { credentialsInCommand } from '../../src/evidence/command-credentials.ts';
import { loopback } from '../support/loopback.ts';
import { study } from '../support/study.ts';

const KEY = 'Zq81planted4471x';
const found = (...words) => [...new Set(credentialsInCommand(['bot', ...words], { names: [], values: [], keep: [] }))];

test.each([
  [['--api-key', KEY]],
  [['--verbose', `--apiKey=${KEY}`]],
  [['--tavily-key', KEY]],
  [['--token', KEY]],
  [[`SERPER_API_KEY=${KEY}`]],
  [['-c', `cd bot && OPENAI_API_KEY="${KEY}" python bot.py`]],
  [['-H', `Authorization: Bearer ${KEY}`]],
  [[`https://me:${KEY}@api.invalid/`]],
  [[`--url=https://api.invalid/?q=a&key=${KEY}`]],
  [[`{"apiKey": "${KEY}"}`]],
])('the key in %j is found', (words) => expect(found(...words)).toEqual([KEY]));

test("so is a vendor's key with no name, and settings are left alone", () => {
  expect(found(`sk-${KEY}`)).toEqual([`sk-${KEY}`]);
  const settings = '--sort-key published_at --max-tokens 10000000 --key-file keys/prod1.pem --model gpt-4o-2024-08-06';
  expect(found(settings, '--key us-election-2026 --api-key $OPENAI_API_KEY --password --quiet-please')).toEqual([]);
});

test('a key that is passed only as an argument is not stored, wherever the command repeats it', async () => {
  const server = await loopback(({ url }) => ({ asked: url.pathname }));
  const bot = `await fetch('${server.origin}/bot/' + process.argv.at(-1));
    console.error(process.argv.join(' '));
    console.log(JSON.stringify({ probability: 0.5, rationale: process.argv.join(' ') }));`;
  const { record, recording, write } = study({});
  const report = await record({ pipeline: { command: [process.execPath, write('bot.mjs', bot), '--api-key', KEY] } });
  expect([report.trusted, server.requests[0].url.pathname]).toEqual([true, `/bot/${KEY}`]);
  expect(readFileSync(recording, 'latin1')).toContain('--api-key REDACTED');
  expect(readFileSync(recording, 'latin1') + JSON.stringify(report)).not.toContain(KEY);
});
