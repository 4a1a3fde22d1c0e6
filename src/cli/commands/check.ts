import { collect, type Register } from '../command.ts';
import { type TrialFlags, withTrialOptions } from '../trial-options.ts';

type Flags = TrialFlags & { stored?: boolean; json?: boolean; output?: string[] };

async function run(scenario: string, flags: Flags): Promise<void> {
  const [{ check }, { runningTrials }, { checkOutputs, printReport }] = await Promise.all([
    import('../../commands/check.ts'),
    import('../running-trials.ts'),
    import('../print-report.ts'),
  ]);
  checkOutputs(flags.output, { inputs: [scenario] });
  const report = await runningTrials('Checking', flags, (options) =>
    check(scenario, { ...options, stored: flags.stored }),
  );
  await printReport(report, flags);
  process.exitCode = report.gate.exitCode;
}

export const register: Register = (program) => {
  const command = program
    .command('check <scenario>')
    .description('the CI gate: hold each configuration to its accepted run, offline')
    .option('--stored', 'aggregate stored trial results again; execute no pipeline');
  withTrialOptions(command, 'check only this configuration')
    .option('--output <file>', 'also write .html, .md, .json, .csv or JUnit .xml (repeatable)', collect)
    .option('--json', 'print JSON')
    .action(run);
};
