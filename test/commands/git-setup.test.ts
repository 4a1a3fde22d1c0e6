import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { accept } from '../../src/commands/accept.ts';
import { check } from '../../src/commands/check.ts';
import { record } from '../../src/commands/record.ts';
import { replay } from '../../src/commands/replay.ts';
import { verify } from '../../src/commands/verify.ts';
import { editableStudy } from '../support/editable-study.ts';
import { samefacts, workspace } from '../support/workspace.ts';

const gitIn =
  (cwd) =>
  (...words) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...words], {
      cwd,
      encoding: 'utf8',
      stdio: 'pipe',
    });

/** A committed study whose model never gives one answer twice. `branch` commits what `work` does, starting from it. */
async function committedStudy() {
  let calls = 0;
  const study = await editableStudy(() => 0.3 + ++calls / 1000);
  onTestFinished(study.stop);
  const git = gitIn(study.path('.'));
  const commit = () => git('add', '.') + git('commit', '-m', 'A change');
  git('init', '-b', 'base');
  await record(study.scenario);
  await replay(study.scenario);
  expect((await samefacts(['git-setup', 'study.db'], { cwd: study.path('.') })).code).toBe(0);
  commit();
  async function branch(name, changes, work) {
    git('checkout', '-b', name, 'base');
    study.save(changes);
    await work(study.scenario);
    commit();
  }
  const changedLines = () => git('diff', '-U0', 'study.db').match(/^[+-](?![+-]).*/gm);
  return { ...study, git, branch, changedLines };
}

const recordAndReplay = async (scenario) => (await record(scenario)) && replay(scenario);
const replayAndAccept = async (scenario) => (await replay(scenario)) && accept(scenario);
const scoresOf = ({ configs }) => configs.map(({ name, brier, valid }) => ({ name, brier, valid }));

test('git diff says what a replay changed, and then that it was accepted', async () => {
  const { scenario, save, git, changedLines } = await committedStudy();
  await replay(scenario);
  expect(git('status', '--short')).toBe('');

  save({ prompt: 'Be brief.\nBe \u001b[31mbold.' });
  const { configs } = await replay(scenario);
  const score = `brier score: ${configs[0].brier.toPrecision(4)}`;
  expect(changedLines()).toEqual(
    expect.arrayContaining([
      '-Model calls: 16',
      '+Model calls: 24',
      '+"base", newest run (not accepted), prompt: Be \\u001b[31mbold.',
      `+"base", newest run (not accepted), ${score}`,
    ]),
  );
  expect(changedLines().filter((line) => /accepted run|Question|digest/.test(line))).toEqual([]);

  await accept(scenario);
  expect(changedLines()).toContain(`+"base", accepted run, ${score}`);
  expect(changedLines().filter((line) => /"base", accepted run, answer to q0/.test(line))).toHaveLength(2);
  expect(changedLines().filter((line) => line.includes('"base", newest'))).toEqual([]);

  save({ questions: 5 });
  await record(scenario);
  expect(changedLines().join('\n')).toMatch(/^\+Question q4, search "q4 Be brief.": 2 documents, reply \w{8}$/m);
});

test("branches that ran the same prompt merge, with this side's answers and no mixture", async () => {
  const { scenario, recording, git, branch } = await committedStudy();
  await branch('theirs', { prompt: 'Be bold.' }, replayAndAccept);
  await branch('ours', { prompt: 'Be bold.' }, replayAndAccept);
  const before = scoresOf(await replay(scenario, { offline: true }));

  expect(git('merge', 'theirs', '--no-edit').replace(/\s+/g, ' ')).toContain(
    'Left out: 1 run of "base" that used the other side\'s. Run `samefacts replay`, then `samefacts accept` for "base"',
  );
  expect(git('status', '--short')).toBe('');
  expect((await verify(recording)).damage).toEqual([]);
  expect((await check(scenario)).gate.exitCode).toBe(0);
  expect(scoresOf(await replay(scenario, { offline: true }))).toEqual(before);
});

test('branches that added the same question merge, and its evidence is not pooled', async () => {
  const { scenario, recording, git, branch, model } = await committedStudy();
  await branch('theirs', { questions: 5 }, () => record(scenario, { configs: ['other'], shard: '5/5' }));
  await branch('ours', { questions: 5 }, recordAndReplay);
  const { evidenceDigest } = await verify(recording);
  const before = scoresOf(await replay(scenario, { offline: true }));

  git('merge', 'theirs', '--no-edit');
  const calls = model.requests.length;
  expect(scoresOf(await replay(scenario))).toEqual(before);
  expect(model.requests).toHaveLength(calls);
  expect((await verify(recording)).damage).toEqual([]);
  expect((await check(scenario)).gate.exitCode).toBe(0);
  const q4 = (await samefacts(['describe', recording])).stdout.match(/^Question q4, search.*?:/gm);
  expect(q4).toEqual(['Question q4, search "q4 Be brief.":']);
  expect((await verify(recording)).evidenceDigest).toBe(evidenceDigest);
});

test("one branch's acceptance and rewording reach the merge beside the other's prompt", async () => {
  const { scenario, recording, git, branch } = await committedStudy();
  await branch('theirs', { pull: 0.5, negated: true }, replayAndAccept);
  await branch('ours', { prompt: 'Be bold.' }, replay);

  expect(git('merge', 'theirs', '--no-edit')).not.toContain('Left out');
  expect((await verify(recording)).damage).toEqual([]);
  git('checkout', 'theirs', '--', 'prompt.md');
  expect((await check(scenario)).gate.exitCode).toBe(0);
});

test('init offers the set-up in a repository, where it takes any file name and can be repeated', async () => {
  const { dir, path, write, run } = workspace();
  expect(await run(['git-setup', 'recording.db'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not in a Git repository'),
  });
  const git = gitIn(dir);
  git('init');
  expect((await run(['init', 'study', '--json'])).json().next.at(-1).command).toBe(
    'samefacts git-setup study/recording.db',
  );
  expect(await run(['git-setup', 'study/scenario.ts'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is a scenario'),
  });

  write('study/.gitattributes', '*.md text');
  for (const _ of [1, 2]) await run(['git-setup', 'study/my [new] one.db']);
  expect(readFileSync(path('study/.gitattributes'), 'utf8').trim().split('\n')).toHaveLength(2);
  expect(git('check-attr', 'merge', 'study/my [new] one.db', 'study/my n one.db')).toMatch(/samefacts\n.*unspecified/);
});
