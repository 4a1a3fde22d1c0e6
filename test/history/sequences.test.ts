// After any sequence of edits and commands, `compare` equals a fresh offline replay or says why it cannot, and `check`
// passes exactly the accepted behaviour. For a longer search: SAMEFACTS_SEQUENCES=500 SAMEFACTS_SEED=2.
import fc from 'fast-check';
import { test } from 'vitest';
import { editableStudy } from '../support/editable-study.ts';
import { ExpectedHistory } from './model/expected-history.ts';
import * as steps from './model/steps.ts';

const numRuns = Number(process.env.SAMEFACTS_SEQUENCES ?? 10);
const seed = Number(process.env.SAMEFACTS_SEED ?? 1);

const oneOf = (...values) => fc.constantFrom(...values);
const configs = oneOf({}, {}, { configs: ['base'] }, { configs: ['other'] });
const withConfigs = (...options) => fc.tuple(configs, oneOf(...options)).map((parts) => Object.assign({}, ...parts));
const replays = (...options) => withConfigs(...options).map((chosen) => steps.run('replay', chosen));
const edits = oneOf(...Object.keys(steps.EDITS)).map(steps.edit);

/** Each is as likely as any other, so the commonest steps are listed more than once. */
const STEPS = [
  edits,
  edits,
  edits,
  fc.constant(steps.undo()),
  fc.constant(steps.undo()),
  withConfigs({}, { configs: ['base', 'other'] }).map((options) => steps.run('record', options)),
  replays({}),
  replays({ fresh: true }),
  replays({ stored: true }),
  replays({ offline: true }, { evidence: 'fixed' }, { shard: '1/2' }),
  withConfigs({}, { evidence: 'fixed' }, { fresh: true }).map((options) => steps.runInShards('replay', options)),
  oneOf(steps.runInShards('record', {}), steps.exportAndImport()),
  oneOf(steps.prune(), steps.pruneAndMergeBack()),
  fc.tuple(oneOf('q0', 'q3'), oneOf(0, 1)).map(([id, outcome]) => steps.resolve(id, outcome)),
  configs.map(steps.accept),
];

async function follow(sequence) {
  let calls = 0;
  // No two answers in a sequence are alike, so a sample from the wrong run or generation shows.
  const study = await editableStudy(() => (((++calls * 1597) % 4093) + 1) / 4096);
  try {
    const history = new ExpectedHistory(study.search);
    await steps.run('record', {}).run(history, study);
    await fc.asyncModelRun(() => ({ model: history, real: study }), sequence);
  } finally {
    await study.stop();
  }
}

const holdsFor = (count) =>
  fc.assert(fc.asyncProperty(fc.commands(STEPS, { maxCommands: 20, size: 'max' }), follow), { numRuns: count, seed });

test('compare and check stay true through a few sequences of edits and commands', () => holdsFor(3));

test('and through many', { tags: ['slow'], timeout: numRuns * 30_000 }, () => holdsFor(numRuns));
