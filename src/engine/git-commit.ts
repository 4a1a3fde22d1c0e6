import { spawnSync } from 'node:child_process';
import { basename, resolve, sep } from 'node:path';
import type { Commit } from '../domain/run.ts';
import type { LoadedScenario } from '../scenario/load-scenario.ts';

/** Undefined outside a repository, before its first commit, or without Git: a run needs none of them. */
export function gitCommit({ folder, recording, inputs }: LoadedScenario): Commit | undefined {
  const git = (...words: string[]): string[] => {
    const settings = { cwd: folder, encoding: 'utf8', timeout: 10_000, maxBuffer: Infinity } as const;
    const { status, stdout } = spawnSync('git', ['--no-optional-locks', ...words, '-z'], settings);
    return status === 0 ? stdout.split('\0').filter(Boolean) : [];
  };
  const status = git('status', '--porcelain=v2', '--branch', '--untracked-files=no');
  const hash = status.map((line) => /^# branch\.oid ([\da-f]+)$/.exec(line)?.[1]).find(Boolean);
  if (!hash) return undefined;

  // The recording changes with every run, and a report that lies beside it is no part of the study.
  const isEdited = status.some((line) => !line.startsWith('#') && !line.endsWith(basename(recording)));
  const untracked = git('ls-files', '--others', '--exclude-standard', '--directory').map((path) =>
    resolve(folder, path),
  );
  const isNew = (input: string): boolean => untracked.some((path) => input === path || input.startsWith(path + sep));
  return { hash, dirty: isEdited || inputs.some((input) => input !== recording && isNew(input)) };
}
