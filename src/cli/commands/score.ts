import { InvalidArgumentError } from 'commander';
import { EXIT } from '../../domain/errors.ts';
import type { ScoreTableOptions } from '../../run/score.ts';
import { collect, type Register } from '../command.ts';

function margin(value: string): number {
  if (value.trim() === '' || !(Number(value) >= 0))
    throw new InvalidArgumentError('Give a number of 0 or more, such as 0.01.');
  return Number(value);
}

export const register: Register = (program) => {
  program
    .command('score')
    .description('score and compare forecasts made elsewhere')
    .argument('<table>', 'columns question_id, config, probability, outcome, and optionally cluster and repeat')
    .option('--baseline <name>', 'the configuration to compare the others with (default: the first)')
    .option('--metric <name>', 'brier (default) or log')
    .option('--margin <size>', 'the largest difference that does not matter (default: 0.01 Brier, 0.02 log)', margin)
    .option('--by <column>', 'also compare within each value of a column (repeatable)', collect)
    .option('--calibration <method>', 'also score each one recalibrated, out of sample: exponent, platt or isotonic')
    .option('--output <file>', 'also write a report: .html, .md, .json, .csv or .xml (repeatable)', collect)
    .option('--json', 'print the result as JSON')
    .action(
      async (
        table: string,
        { json, output, ...options }: ScoreTableOptions & { json?: boolean; output?: string[] },
      ) => {
        const [{ score }, { checkOutputs, printReport }] = await Promise.all([
          import('../../run/score.ts'),
          import('../print-report.ts'),
        ]);
        checkOutputs(output, { inputs: [table] });
        const report = await score(table, options);
        process.exitCode = report.trusted ? EXIT.done : EXIT.untrusted;
        await printReport(report, { json, output });
      },
    );
};
