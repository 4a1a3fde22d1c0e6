import type { ReplayOptions } from '../../commands/replay.ts';
import { EXIT } from '../../domain/errors.ts';
import { printJson, type Register } from '../command.ts';
import { type TrialFlags, withComparisonOptions, withTrialOptions } from '../trial-options.ts';

type Flags = TrialFlags & ReplayOptions & { dryRun?: boolean; json?: boolean; output?: string[] };

async function run(scenario: string, flags: Flags): Promise<void> {
  const [{ replay, planReplay }, { runningTrials }, { checkOutputs, printReport }] = await Promise.all([
    import('../../commands/replay.ts'),
    import('../running-trials.ts'),
    import('../print-report.ts'),
  ]);
  if (flags.dryRun) {
    const plan = await runningTrials('Planning', flags, (options) => planReplay(scenario, { ...flags, ...options }));
    const [{ dryRunBlocks }, { printBlocks }] = await Promise.all([
      import('../../report/dry-run.ts'),
      import('../print-blocks.ts'),
    ]);
    return flags.json ? printJson(plan) : printBlocks(dryRunBlocks(plan));
  }
  checkOutputs(flags.output, { inputs: [scenario] });
  const report = await runningTrials('Replaying', flags, (options) => replay(scenario, { ...flags, ...options }));
  await printReport(report, flags);
  process.exitCode = report.trusted ? EXIT.done : EXIT.untrusted;
}

export const register: Register = (program) => {
  const command = program
    .command('replay <scenario>')
    .description('run every configuration on the frozen evidence, and compare them')
    .option('--evidence <mode>', "exact, pool, ranked, fixed or none, in place of the scenario's mode")
    .option('--offline', 'never call a live model; a call that is not recorded is stale')
    .option('--fresh', 'draw a new generation of model samples, and keep the old')
    .option('--stored', 'aggregate stored trial results again; execute no pipeline')
    .option('--dry-run', 'say how many trials would need the live model')
    .option('--shard <i/n>', 'run only this share of the questions');
  withComparisonOptions(withTrialOptions(command)).action(run);
};
