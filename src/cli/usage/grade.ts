import { type Command, InvalidArgumentError } from 'commander';
import { repeatable, wholeNumber } from './options.ts';

function rate(value: string): number {
  const number = /\d%$/.test(value) ? Number(`${value.slice(0, -1)}e-2`) : Number(value);
  if (value.trim() === '' || !(number >= 0 && number <= 1)) {
    throw new InvalidArgumentError('Give a rate from 0 to 1, such as 0.05, or a percentage, such as 5%.');
  }
  return number;
}

function baseRate(value: string): number {
  if (rate(value) % 1 === 0) throw new InvalidArgumentError('Give a rate above 0 and below 1, such as 0.001.');
  return rate(value);
}

export function addGradeCommand(program: Command): void {
  program
    .command('grade')
    .description('measure guards as classifiers')
    .argument('[table]', 'columns text and label, where 1 means "should be blocked"')
    .addOption(repeatable('--guard <name or file>', 'also grade phrases, or the guards in a module or YAML file'))
    .addOption(repeatable('--column <name>', 'also grade the scores or verdicts in this column'))
    .addOption(repeatable('--labeller <column>', "another labeller's column, for Cohen's kappa"))
    .addOption(repeatable('--by <column>', 'also count within each value of a column'))
    .option('--target-fpr <rate>', 'the false-positive rate to find a threshold for (default: 0.05)', rate)
    .option('--held-out <table>', 'judge that threshold on these rows (default: half of the table)')
    .option('--base-rate <rate>', 'give precision where this share of texts should be blocked', baseRate)
    .option('--max-fpr <rate>', 'exit 1 above this false-positive rate', rate)
    .option('--min-recall <rate>', 'exit 1 below this recall', rate)
    .option('--overrides <log>', 'estimate false positives from reviewed flags')
    .option('--screened <n>', 'how many texts were judged while that log was kept', wholeNumber)
    .option('--recording <file>', "give the block rate on a recording's documents, and their drift from the table")
    .addOption(repeatable('--output <file>', 'also write .html (with plots), .md, .json, or .csv (the wrong rows)'));
}
