import { InvalidArgumentError } from 'commander';
import type { GradeOptions } from '../../commands/grade/grade.ts';
import { EXIT } from '../../domain/errors.ts';
import { collect, printJson, type Register, wholeNumber } from '../command.ts';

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

async function run(
  table: string | undefined,
  given: GradeOptions & { json?: boolean; output?: string[] },
): Promise<void> {
  const { json, output = [], ...options } = given;
  const [{ grade }, { GRADE_FORMATS }, { gradeParts }, files, { printBlocks }, { plainText }] = await Promise.all([
    import('../../commands/grade/grade.ts'),
    import('../../report/grade-formats.ts'),
    import('../../report/grade-blocks.ts'),
    import('../output-files.ts'),
    import('../print-blocks.ts'),
    import('../../report/plain-text.ts'),
  ]);
  const inputs = [table, options.heldOut, options.overrides, ...(options.guard ?? [])].flatMap((path) => path ?? []);
  files.checkOutputs(output, { inputs, endings: Object.keys(GRADE_FORMATS) });
  const result = await grade(table, options);
  process.exitCode = result.gate?.passed === false ? EXIT.gateFailed : EXIT.done;
  if (json) printJson(result);
  else printBlocks(gradeParts(result, { brief: true }).flatMap(({ blocks }) => blocks));
  for (const warning of result.warnings) process.stderr.write(`warning: ${plainText(warning)}\n`);
  for (const path of output) files.writeOutput(path, (await GRADE_FORMATS[files.endingOf(path)]?.(result)) ?? '');
}

export const register: Register = (program) => {
  program
    .command('grade')
    .description('measure guards as classifiers')
    .argument('[table]', 'columns text and label, where 1 means "should be blocked"')
    .option(
      '--guard <name or file>',
      'also grade phrases, or the guards in a module or YAML file (repeatable)',
      collect,
    )
    .option('--column <name>', 'also grade the scores or verdicts in this column (repeatable)', collect)
    .option('--labeller <column>', "another labeller's column, for Cohen's kappa (repeatable)", collect)
    .option('--by <column>', 'also count within each value of a column (repeatable)', collect)
    .option('--target-fpr <rate>', 'the false-positive rate to find a threshold for (default: 0.05)', rate)
    .option('--held-out <table>', 'judge that threshold on these rows (default: half of the table)')
    .option('--base-rate <rate>', 'give precision where this share of texts should be blocked', baseRate)
    .option('--max-fpr <rate>', 'exit 1 above this false-positive rate', rate)
    .option('--min-recall <rate>', 'exit 1 below this recall', rate)
    .option('--overrides <log>', 'estimate false positives from reviewed flags')
    .option('--screened <n>', 'how many texts were judged while that log was kept', wholeNumber)
    .option('--recording <file>', "give the block rate on a recording's documents, and their drift from the table")
    .option(
      '--output <file>',
      'also write .html (with plots), .md, .json, or .csv (the wrong rows) (repeatable)',
      collect,
    )
    .option('--json', 'print the result as JSON')
    .action(run);
};
