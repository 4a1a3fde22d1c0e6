import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { onTestFinished } from 'vitest';
import { sampleScenario, sampleScenarioFile } from '../../scripts/sample-study/scenario.mjs';
import { startSampleServer } from '../../scripts/sample-study/server.mjs';
import { checksumOf } from '../../src/store/connection.ts';
import { ROOT, workspace } from './workspace.ts';

export const FIXTURE = join(ROOT, 'test/fixtures/format-1.db');

/** A folder, the sample server, and the sample scenario over both: as an object, or as a file for the command. */
export async function study(serverOptions = {}) {
  const space = workspace();
  const server = await startSampleServer(serverOptions);
  onTestFinished(server.stop);
  const options = (name, rest) => ({ recording: space.path(name), origin: server.origin, ...rest });
  return {
    ...space,
    server,
    scenario: (name = 'sample.db', rest = {}) => sampleScenario(options(name, rest)),
    scenarioFile: (rest = {}) => space.write('scenario.mjs', sampleScenarioFile(options('sample.db', rest))),
  };
}

export function copyOfFixture(space = workspace(), name = 'sample.db') {
  copyFileSync(FIXTURE, space.path(name));
  return space.path(name);
}

/** Edits a recording behind our back. A forger also puts right the checksums of the table `reseal`. */
export function tamper(path, statement, { reseal = '' } = {}) {
  const db = new Database(path);
  db.pragma('foreign_keys = OFF');
  db.exec(statement);
  if (reseal) {
    const columns = db.prepare(`SELECT * FROM ${reseal}`).columns().slice(0, -1);
    db.function('checksum_of', { varargs: true }, (...values) => checksumOf(values));
    db.exec(`UPDATE ${reseal} SET checksum = checksum_of(${columns.map(({ name }) => name)})`);
  }
  db.close();
}

export function query(path, statement) {
  const db = new Database(path, { readonly: true });
  try {
    return db.prepare(statement).all();
  } finally {
    db.close();
  }
}
