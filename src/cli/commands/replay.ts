import { planReplay, replay } from '../../commands/replay.ts';
import { dryRunBlocks } from '../../report/dry-run.ts';
import { print } from '../print.ts';
import { printReport } from '../print-report.ts';
import { runningTrials, type TrialFlags } from '../running-trials.ts';

export async function run(scenario: string, flags: TrialFlags & { dryRun?: boolean }): Promise<void> {
  if (flags.dryRun) {
    const plan = await runningTrials('Planning', flags, (options) => planReplay(scenario, options));
    return print(plan, flags, dryRunBlocks);
  }
  await printReport(await runningTrials('Replaying', flags, (options) => replay(scenario, options)), flags, {
    executed: true,
  });
}
