import { randomBytes } from 'node:crypto';
import { readdirSync, renameSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { check, replay } from '../../src/index.ts';
import { ReadAhead } from '../../src/store/read-ahead.ts';
import { withRecording } from '../../src/store/recording.ts';
import { loopback } from '../support/loopback.ts';
import { questions, study } from '../support/study.ts';

/** A client may write into the bytes that it was given. */
async function readAndSpoil(url) {
  const bytes = Buffer.from(await (await fetch(url)).arrayBuffer());
  const text = bytes.toString();
  bytes.fill(0);
  return text;
}

async function largeStudy() {
  const server = await loopback(() => ({ text: randomBytes(80_000).toString('hex') }));
  const seen = new Map();
  async function pipeline({ question: { id } }) {
    // Time for the thread to get ahead.
    await new Promise((resolve) => setTimeout(resolve, 40));
    for (const page of ['a', 'b']) seen.set(id + page, await readAndSpoil(`${server.origin}/${id}/${page}`));
    return 0.5;
  }
  const made = study({ questions: questions(32), pipeline });
  await made.record();
  const recorded = new Map(seen);
  seen.clear();
  const [{ hash }] = made.sql("SELECT response_body AS hash FROM exchanges WHERE url LIKE '%/q32/a'");
  // Still good zlib of the right size, so that only its hash tells.
  const spoil = () => {
    const db = new Database(made.recording);
    const forged = Buffer.from(recorded.get('q32a').replace('text', 'fake'));
    db.prepare('UPDATE bodies SET data = ? WHERE hash = ?').run(deflateSync(forged), hash);
    db.close();
  };
  const scenario = {
    questions: questions(32),
    pipeline,
    recording: made.recording,
    configs: { base: {}, other: { prompt: 'b' } },
  };
  return { ...made, scenario, seen, recorded, spoil };
}

test('a large recording is served byte for byte to each configuration, and a damaged body in it never', async () => {
  const { scenario, seen, recorded, spoil } = await largeStudy();
  await check(scenario, { concurrency: 4 });
  expect(seen).toEqual(recorded);
  seen.clear();
  spoil();
  await expect(check(scenario, { concurrency: 4 })).rejects.toThrow(/fails its hash/);
  expect(seen.get('q32a') ?? '').not.toContain('fake');
});

test('a replay that reads ahead leaves the recording as one file, even when it is interrupted', async () => {
  const { scenario, dir, seen, recorded, sql } = await largeStudy();
  const state = () => [readdirSync(dir), sql('PRAGMA journal_mode')];
  const settled = [['study.db'], [{ journal_mode: 'delete' }]];
  const interruption = new AbortController();
  const onProgress = ({ done }) => done >= 8 && interruption.abort();
  await expect(replay(scenario, { concurrency: 4, signal: interruption.signal, onProgress })).rejects.toThrow();
  expect(state()).toEqual(settled);
  await replay(scenario, { concurrency: 4 });
  expect([seen, state()]).toEqual([recorded, settled]);
});

test('a damaged exchange in a large recording is never served', async () => {
  const { scenario, recording, seen } = await largeStudy();
  const db = new Database(recording);
  db.exec(`UPDATE exchanges SET response_body = (SELECT response_body FROM exchanges WHERE url LIKE '%/q1/a')
    WHERE url LIKE '%/q32/a'`);
  db.close();
  await expect(check(scenario, { concurrency: 4 })).rejects.toThrow(/of exchanges fails its checksum/);
  expect(seen.get('q32a')).toContain('fails its checksum');
});

/** What is held for q32 once the thread has delivered it, and after it has run. */
async function delivered(recording) {
  const held = () => ({
    bodies: recording.bodies.checked.items
      .flatMap((bodies) => [...bodies.keys()])
      .map((hash) => String(recording.bodies.get(hash))),
    rows: recording.exchanges.checked.items[0]?.samples[''].length,
  });
  // The same question many times, since one that starts before the thread has come to it gets nothing.
  const ahead = new ReadAhead(recording, Array(600).fill('q32'));
  let release;
  for (let at = 0; at < 600 && held().bodies.length === 0; at++) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    release = ahead.start(at);
  }
  const during = { ...held(), exchanges: recording.exchanges.someOfQuestion('q32', '', 9) };
  release();
  await ahead.close();
  return { during, after: held() };
}

test('the thread delivers the sound evidence of a question, which is held until it has run', async () => {
  const { recording: path, recorded, spoil } = await largeStudy();
  spoil();
  const read = (recording) => [recording.exchanges.someOfQuestion('q32', '', 9), recording.evidenceDigest()];
  const [exchanges, digest] = await withRecording(path, 'read', read);
  await withRecording(path, 'read', async (recording) => {
    expect(await delivered(recording)).toEqual({
      during: { bodies: [recorded.get('q32b')], rows: 2, exchanges },
      after: { bodies: [] },
    });
    expect(recording.evidenceDigest()).toBe(digest);
  });
});

test('the thread gives only bodies to a writer, and to a reader whose file has since been replaced', async () => {
  const [{ recording: path }, other] = [await largeStudy(), await largeStudy()];
  const rowsFor = async (recording) => (await delivered(recording)).during.rows;
  expect(await withRecording(path, 'write', rowsFor)).toBeUndefined();
  await withRecording(path, 'read', async (recording) => {
    renameSync(other.recording, path);
    expect(await rowsFor(recording)).toBeUndefined();
  });
});
