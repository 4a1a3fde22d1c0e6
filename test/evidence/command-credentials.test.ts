import { expect, test } from 'vitest';
import { credentialsInCommand } from '../../src/evidence/command-credentials.ts';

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
