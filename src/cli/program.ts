import { Command } from 'commander';
import { register as accept } from './commands/accept.ts';
import { register as attribute } from './commands/attribute.ts';
import { register as check } from './commands/check.ts';
import { register as compare } from './commands/compare.ts';
import { register as demo } from './commands/demo.ts';
import { register as exporting } from './commands/export.ts';
import { register as grade } from './commands/grade.ts';
import { register as importing } from './commands/import.ts';
import { register as init } from './commands/init.ts';
import { register as merge } from './commands/merge.ts';
import { register as prune } from './commands/prune.ts';
import { register as record } from './commands/record.ts';
import { register as replay } from './commands/replay.ts';
import { register as resolve } from './commands/resolve.ts';
import { register as runs } from './commands/runs.ts';
import { register as score } from './commands/score.ts';
import { register as serve } from './commands/serve.ts';
import { register as show } from './commands/show.ts';
import { register as verify } from './commands/verify.ts';

/** In the order of the help. */
const COMMANDS = [
  init,
  demo,
  record,
  replay,
  compare,
  attribute,
  check,
  accept,
  score,
  resolve,
  show,
  verify,
  runs,
  prune,
  merge,
  importing,
  exporting,
  serve,
  grade,
];

export function createProgram({ description, version }: { description: string; version: string }): Command {
  const program = new Command('samefacts').description(description).version(version).exitOverride();
  for (const register of COMMANDS) register(program);
  return program;
}
