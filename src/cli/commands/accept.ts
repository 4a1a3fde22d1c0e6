import { accept } from '../../commands/accept.ts';
import { acceptanceBlocks } from '../../report/acceptance.ts';
import { print } from '../print.ts';
import { runningTrials, type TrialFlags } from '../running-trials.ts';

export async function run(scenario: string, flags: TrialFlags): Promise<void> {
  print(await runningTrials('Accepting', flags, (options) => accept(scenario, options)), flags, acceptanceBlocks);
}
