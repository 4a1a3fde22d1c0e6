import { EXIT } from '../../domain/errors.ts';
import type { Register } from '../command.ts';
import { type TrialFlags, withTrialOptions } from '../trial-options.ts';

export const register: Register = (program) => {
  const command = program
    .command('record <scenario>')
    .description('run the baseline live and freeze its evidence; run again to resume');
  withTrialOptions(command, 'record this configuration in place of the baseline')
    .option('--shard <i/n>', 'run only this share of the questions')
    .option('--json', 'print JSON')
    .action(async (scenario: string, flags: TrialFlags & { shard?: string; json?: boolean }) => {
      const [{ record }, { runningTrials }, { printRecord }] = await Promise.all([
        import('../../commands/record.ts'),
        import('../running-trials.ts'),
        import('../print-record.ts'),
      ]);
      const report = await runningTrials('Recording', flags, (options) =>
        record(scenario, { ...options, shard: flags.shard }),
      );
      await printRecord(report, flags);
      process.exitCode = report.trusted ? EXIT.done : EXIT.untrusted;
    });
};
