// What a user does. Each step acts on the study, notes it in the expected history, and asserts the invariants.
import { copyFileSync, renameSync } from 'node:fs';
import { expect } from 'vitest';
import * as samefacts from '../../../src/index.ts';
import { CONFIGS, forecastsIn } from './expected-history.ts';
import { expectInvariants } from './invariants.ts';

const RUNNERS = { record: samefacts.record, replay: samefacts.replay };
const step = (name, run, check = (_history) => true) => ({ check, run, toString: () => name });
const withOptions = (name, options) => `${name} ${JSON.stringify(options)}`;
const namesIn = ({ configs }) => configs.map(({ name }) => name);
const toggled = (value, first, second) => (value === first ? second : first);

export const EDITS = {
  prompt: ({ prompt }) => ({ prompt: toggled(prompt, 'Be brief.', 'Be bold.') }),
  aggregation: ({ pull }) => ({ pull: toggled(pull, 1, 0.5) }),
  helper: ({ helper }) => ({ helper: toggled(helper, 'inverted', 'plain') }),
  'helper, to read a page': ({ helper }) => ({ helper: toggled(helper, 'reading', 'plain') }),
  'function below the export': ({ invertedBelow }) => ({ invertedBelow: !invertedBelow }),
  'wording and outcomes': ({ negated }) => ({ negated: !negated }),
  'one more question': ({ questions }) => ({ questions: Math.min(questions + 1, 6) }),
  comment: ({ comments }) => ({ comments: comments + 1 }),
};

function save(history, study, files) {
  history.files = files;
  study.save(files);
  return expectInvariants(history, study);
}

export const edit = (what) =>
  step(`edit ${what}`, (history, study) => {
    history.undos.push(history.files);
    return save(history, study, { ...history.files, ...EDITS[what](history.files) });
  });

export const undo = () =>
  step(
    'undo',
    (history, study) => save(history, study, history.undos.pop()),
    (history) => history.undos.length > 0,
  );

/** `command` is 'record' or 'replay'. */
export const run = (command, options) =>
  step(withOptions(command, options), async (history, study) => {
    const report = await RUNNERS[command](study.scenario, options);
    if (options.fresh) history.generation++;
    for (const { name, valid, modelCalls } of report.configs) {
      if (options.fresh && valid) expect(modelCalls.replayed, `${name} reused a sample under --fresh`).toBe(0);
      history.add(name, forecastsIn(report, name), options);
    }
    const isPlain = !options.evidence && !options.shard && !options.stored;
    await expectInvariants(history, study, isPlain ? namesIn(report) : []);
  });

export const runInShards = (command, options) =>
  step(
    withOptions(`${command} in two shards and merge`, options),
    async (history, study) => {
      const shards = [study.path('1.db'), study.path('2.db')];
      const reports = [];
      for (const [at, recording] of shards.entries()) {
        copyFileSync(study.recording, recording);
        reports.push(await RUNNERS[command](study.scenario, { ...options, recording, shard: `${at + 1}/2` }));
      }
      await samefacts.merge(shards, { into: study.path('next.db') });
      renameSync(study.path('next.db'), study.recording);
      if (options.fresh) history.generation++;
      for (const name of namesIn(reports[0])) {
        const [first, second] = reports.map((report) => forecastsIn(report, name));
        history.add(name, first && second && { ...first, ...second }, options);
      }
      await expectInvariants(history, study, options.evidence ? [] : namesIn(reports[0]));
    },
    hasNoLoneShard,
  );

/** `merge` refuses a shard that lacks its fellow. */
function hasNoLoneShard(history) {
  return CONFIGS.every((name) => !history.latest(name)?.shard);
}

/** Goes on with the file that `write` makes, which must replay as the old one did. */
async function moveOn(history, study, write, { mayLoseSamples = false } = {}) {
  const before = history.behaviour;
  await write(study.path('next.db'));
  renameSync(study.path('next.db'), study.recording);
  await expectInvariants(history, study);
  for (const name of CONFIGS) {
    if (mayLoseSamples && history.behaviour[name] === null) continue;
    expect(history.behaviour[name], `a replay of ${name} on the new file`).toEqual(before[name]);
  }
}

export const prune = () =>
  step('prune', (history, study) =>
    moveOn(history, study, (into) => samefacts.prune(study.recording, { into }), { mayLoseSamples: true }),
  );

export const pruneAndMergeBack = () =>
  step(
    'prune and merge the original back',
    (history, study) =>
      moveOn(history, study, async (into) => {
        await samefacts.prune(study.recording, { into });
        await samefacts.merge([study.recording], { into });
      }),
    hasNoLoneShard,
  );

export const exportAndImport = () =>
  step('export and import', (history, study) =>
    moveOn(history, study, async (into) => {
      const output = study.path('all.jsonl');
      await samefacts.exportTraffic(study.recording, { output, format: 'jsonl', modelCalls: true });
      await samefacts.importTraffic([output], { into, scenario: study.scenario });
      // An export holds no runs.
      history.runs = [];
      history.accepted = {};
    }),
  );

export const resolve = (id, outcome) =>
  step(`resolve ${id} as ${outcome}`, async (history, study) => {
    await samefacts.resolve(study.recording, [{ id, outcome }]);
    history.resolved[id] = outcome;
    await expectInvariants(history, study);
  });

export const accept = (options) =>
  step(withOptions('accept', options), async (history, study) => {
    const countRuns = async (name) =>
      (await samefacts.listRuns(study.recording)).runs.filter(({ config }) => config === name).length;
    const names = options.configs ?? CONFIGS;
    const valid = names.filter((name) => history.behaviour[name]);
    // One that has never been run is only skipped.
    const refused = names.filter((name) => !valid.includes(name) && history.latest(name));
    const runsBefore = await Promise.all(refused.map(countRuns));
    const callsBefore = study.model.requests.length;

    const { trusted, configs } = await samefacts.accept(study.scenario, options);
    expect(study.model.requests.length, 'accept is offline').toBe(callsBefore);
    expect(configs.filter(({ status }) => status === 'refused').map(({ name }) => name)).toEqual(refused);
    expect(trusted).toBe(refused.length === 0 && valid.length > 0);
    for (const name of valid) {
      history.add(name, history.behaviour[name]);
      history.accepted[name] = history.behaviour[name];
    }
    // It is free to keep the run that it refused.
    for (const [at, name] of refused.entries()) if ((await countRuns(name)) > runsBefore[at]) history.add(name, null);
    await expectInvariants(history, study, valid);
  });
