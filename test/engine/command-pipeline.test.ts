import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { INPUT, node, trialOf } from '../support/command.ts';
import { CLI, workspace } from '../support/workspace.ts';

const sh = (script) => ['sh', '-c', script];
const posix = describe.skipIf(process.platform === 'win32');
const soon = (check) => vi.waitFor(check, { timeout: 30_000 });

/** A killed process that nobody has reaped yet is a zombie, not a survivor. */
const isRunning = (pid) =>
  /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout.trim());

/** A command with a child of its own, which writes both ids to a file. */
const FAMILY = 'sleep 600 & echo "$$ $!" > pids.tmp; echo "still thinking" >&2; mv pids.tmp pids';

async function familyIn(folder) {
  await soon(() => expect(existsSync(folder.path('pids'))).toBe(true));
  return readFileSync(folder.path('pids'), 'utf8').trim().split(' ');
}

posix('the contract', () => {
  test('the input arrives as ASCII JSON, and the last line that is not blank is the result', async () => {
    const { result } = trialOf(sh(`printf 'log\\r\\n50%%\\r'; LC_ALL=C tr -d '\\200-\\377'; printf '\\r\\n\\n'`));
    expect(await result).toEqual(INPUT);
  });

  test('a large log before the result is fine', async () => {
    expect(await trialOf(sh('yes chatter | head -n 2000000; echo 0.25')).result).toBe(0.25);
  });

  test('standard error is never cut in the middle of a word, which might be a key', async () => {
    const { result, stderr } = trialOf(sh('yes sk-0123456789abcdef | head -n 2000 >&2; echo 0.5'));
    await result;
    expect(new Set(stderr[0].trim().split('\n'))).toEqual(new Set(['[...]', 'sk-0123456789abcdef']));
  });

  test('the environment leaves no way round the proxy', async () => {
    vi.stubEnv('no_proxy', 'localhost');
    vi.stubEnv('NO_PROXY', '*');
    vi.stubEnv('npm_config_https_proxy', 'http://corporate.invalid');
    onTestFinished(() => void vi.unstubAllEnvs());
    const env = await trialOf(node('console.log(JSON.stringify(process.env))')).result;
    const proxies = Object.entries(env).filter(([name]) => /^(npm_config_)?(https?|all|no)_proxy$/i.test(name));
    expect(proxies).toHaveLength(6);
    for (const [, value] of proxies) expect(value).toMatch(/^http:\/\/trial:[0-9a-f]{32}@127\.0\.0\.1:\d+$/);
    expect(readFileSync(env.SSL_CERT_FILE, 'utf8').match(/BEGIN [A-Z ]+/g)).toEqual(['BEGIN CERTIFICATE']);
  });
});

posix('a command that goes wrong', () => {
  test.each([
    [['no-such-program'], /"no-such-program" was not found\. Install/],
    [['python3 bot.py'], /make each argument its own item/],
    [['./LICENSE'], /may not be executed/],
    [sh('echo 0.5; echo "disk full" >&2; exit 3'), /exited with code 3: disk full/],
    [node('throw new RangeError("no members")'), /exited with code 1: RangeError: no members$/],
    [sh('kill -9 $$'), /was killed by SIGKILL, and wrote nothing/],
    [sh('true'), /printed no result\. Its last line must be/],
    [sh(`echo "{'probability': 0.5}"`), /printed no result.*It was: \{'probability': 0\.5\}/],
    [sh('head -c 9000000 /dev/zero | tr "\\0" 1'), /last line of over 4 MB/],
    [sh('yes'), /over 64 MB to standard output/],
    [sh('yes >&2'), /over 64 MB to standard error/],
  ])('%j', async (command, message) => {
    const { result, stderr } = trialOf(command);
    await expect(result).rejects.toThrow(message);
    expect(stderr.join('').length).toBeLessThan(17_000);
  });
});

posix('its children', () => {
  test('end with it at the time limit, and its standard error is kept', async () => {
    const folder = workspace();
    const limit = new AbortController();
    const { result, stderr } = trialOf(sh(`${FAMILY}; wait`), { cwd: folder.dir, signal: limit.signal });
    const pids = await familyIn(folder);
    expect(pids.map(isRunning)).toEqual([true, true]);
    limit.abort(new Error('out of time'));
    await expect(result).rejects.toThrow('out of time');
    expect(stderr).toEqual(['still thinking\n']);
    await soon(() => expect(pids.filter(isRunning)).toEqual([]));
  });

  test('end when it has given its result', async () => {
    const folder = workspace();
    expect(await trialOf(sh(`${FAMILY}; echo 0.5`), { cwd: folder.dir }).result).toBe(0.5);
    const pids = await familyIn(folder);
    await soon(() => expect(pids.filter(isRunning)).toEqual([]));
  });

  test('end even when samefacts itself is killed outright', async () => {
    const folder = workspace();
    const scenario = {
      recording: 'r.db',
      questions: [INPUT.question],
      configs: { only: {} },
      pipeline: { command: sh(`${FAMILY}; wait`) },
    };
    const [program, ...args] = [process.execPath, CLI, 'record', folder.write('s.json', JSON.stringify(scenario))];
    const parent = spawn(program, args, { cwd: folder.dir, env: { ...process.env, TMPDIR: folder.dir } });
    const pids = await familyIn(folder);
    expect(pids.map(isRunning)).toEqual([true, true]);
    parent.kill('SIGKILL');
    await soon(() => expect(pids.filter(isRunning)).toEqual([]));
  });
});
