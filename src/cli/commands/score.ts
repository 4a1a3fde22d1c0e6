import type { ScoreTableOptions } from '../../commands/score.ts';
import { EXIT } from '../../domain/errors.ts';
import type { Register } from '../command.ts';
import { withComparisonOptions } from '../trial-options.ts';

type Flags = ScoreTableOptions & { json?: boolean; output?: string[] };

async function run(table: string, flags: Flags): Promise<void> {
  const [{ score }, { checkOutputs, printReport }] = await Promise.all([
    import('../../commands/score.ts'),
    import('../print-report.ts'),
  ]);
  checkOutputs(flags.output, { inputs: [table] });
  const report = await score(table, flags);
  await printReport(report, flags);
  process.exitCode = report.trusted ? EXIT.done : EXIT.untrusted;
}

export const register: Register = (program) => {
  const command = program
    .command('score')
    .description('score and compare forecasts made elsewhere')
    .argument('<table>', 'columns question_id, config, probability, outcome, and optionally cluster and repeat')
    .option('--calibration <method>', 'also score each one recalibrated, out of sample: exponent, platt or isotonic');
  withComparisonOptions(command).action(run);
};
