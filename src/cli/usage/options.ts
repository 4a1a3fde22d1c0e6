import { type Command, InvalidArgumentError, Option } from 'commander';

export function wholeNumber(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number of 1 or more.');
  return Number(value);
}

function numberFromZero(value: string): number {
  if (value.trim() === '' || !(Number(value) >= 0)) throw new InvalidArgumentError('Give a number of 0 or more.');
  return Number(value);
}

function portNumber(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65535) throw new InvalidArgumentError('Give a port from 0 to 65535.');
  return Number(value);
}

export function repeatable(flags: string, help: string): Option {
  return new Option(flags, `${help} (repeatable)`).argParser((value, earlier: string[] = []) => [...earlier, value]);
}

export const RECORDING = new Option('--recording <file>', "use this recording instead of the scenario's");
export const CONFIG = repeatable('--config <name>', 'use only this configuration');
export const PORT = new Option('--port <n>', 'listen on this port (default: any that is free)').argParser(portNumber);
export const VERBOSE = new Option('--verbose', 'print every section, not one screen');
export const REPORT_FILES = repeatable(
  '--output <file>',
  'also write .html, .md, .json, .csv, .tex, .svg or JUnit .xml',
);

/** The options of every command that runs trials. */
export function addTrialOptions(command: Command, config: Option = CONFIG): Command {
  return command
    .addOption(config)
    .addOption(repeatable('--question <id>', 'run only this question; a partial run is never accepted'))
    .option('--limit <n>', 'run only this many questions, the same ones each time', wholeNumber)
    .option('--max-cost <amount>', 'stop, with exit 3, before live model calls cost more', numberFromZero)
    .option('--concurrency <n>', 'trials at once (default: 8)', wholeNumber)
    .option('--timeout <seconds>', "time limit for one trial (default: the scenario's, or 600)", numberFromZero)
    .addOption(RECORDING)
    .addOption(repeatable('--env-file <file>', 'load environment variables from this file'));
}

/** The options of every command that judges one configuration against another. */
export function addJudgingOptions(command: Command): Command {
  return command
    .option('--baseline <name>', 'compare against this configuration (default: the first)')
    .option('--metric <name>', "brier, log, crps, baseline, peer, exact, f1 or a scorer (default: the scenario's)")
    .option('--margin <number>', 'the largest difference that counts as none', numberFromZero)
    .option('--sequential', 'keep verdicts valid however often you look (default: if cumulative)')
    .option('--no-sequential', 'use the narrower interval, for one planned look')
    .option('--reference <field>', "compare open forecasts with this question field, such as a market's price")
    .addOption(repeatable('--by <field>', 'also split the results by this question field'));
}

/** The options of every command that prints a comparison. */
export function addComparisonOptions(command: Command): Command {
  return addJudgingOptions(command)
    .addOption(REPORT_FILES)
    .option('--plots <folder>', 'also write every plot as SVG')
    .addOption(VERBOSE);
}

/** The options of the commands that read stored runs. */
export function addStoredRunOptions(command: Command): Command {
  return command
    .addOption(CONFIG)
    .addOption(repeatable('--run <id>', 'compare this run: an id, a label, accepted or newest'))
    .addOption(RECORDING);
}
