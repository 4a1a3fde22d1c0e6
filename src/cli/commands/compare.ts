import type { CompareOptions } from '../../commands/compare.ts';
import { EXIT } from '../../domain/errors.ts';
import { collect, type Register } from '../command.ts';
import { type TrialFlags, withComparisonOptions } from '../trial-options.ts';

type Flags = TrialFlags & CompareOptions & { json?: boolean; output?: string[] };

export const register: Register = (program) => {
  const command = program
    .command('compare <scenario-or-recording>')
    .description('compare the newest stored runs; executes nothing')
    .option('--config <name>', 'compare only this configuration (repeatable)', collect)
    .option('--recording <file>', "use this recording in place of the scenario's");
  withComparisonOptions(command).action(async (source: string, flags: Flags) => {
    const [{ compare }, { runningTrials }, { checkOutputs, printReport }] = await Promise.all([
      import('../../commands/compare.ts'),
      import('../running-trials.ts'),
      import('../print-report.ts'),
    ]);
    checkOutputs(flags.output, { inputs: [source] });
    const report = await runningTrials('Comparing', flags, ({ configs }) => compare(source, { ...flags, configs }));
    await printReport(report, flags);
    process.exitCode = report.trusted ? EXIT.done : EXIT.untrusted;
  });
};
