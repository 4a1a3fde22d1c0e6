import { type Command, InvalidArgumentError } from 'commander';
import { collect, wholeNumber } from './command.ts';

/** What `withTrialOptions` parses. */
export interface TrialFlags {
  config?: string[];
  concurrency?: number;
  timeout?: number;
  recording?: string;
  envFile?: string[];
}

function numberFromZero(value: string): number {
  if (value.trim() === '' || !(Number(value) >= 0)) throw new InvalidArgumentError('Give a number of 0 or more.');
  return Number(value);
}

/** The options of every command that runs trials. */
export function withTrialOptions(command: Command, configHelp = 'run only this configuration'): Command {
  return command
    .option('--config <name>', `${configHelp} (repeatable)`, collect)
    .option('--concurrency <n>', 'trials at once (default: 8)', wholeNumber)
    .option('--timeout <seconds>', "time limit for one trial (default: the scenario's, or 600)", numberFromZero)
    .option('--recording <file>', "use this recording in place of the scenario's")
    .option('--env-file <file>', 'load environment variables from this file (repeatable)', collect);
}

/** The options of every command that prints a comparison. */
export function withComparisonOptions(command: Command): Command {
  return command
    .option('--baseline <name>', 'compare against this configuration (default: the first)')
    .option('--metric <name>', "brier or log (default: the scenario's, or brier)")
    .option('--margin <number>', 'the largest difference that counts as none', numberFromZero)
    .option('--by <field>', 'also split by this field of the questions (repeatable)', collect)
    .option('--output <file>', 'also write .html, .md, .json, .csv or JUnit .xml (repeatable)', collect)
    .option('--json', 'print JSON');
}
