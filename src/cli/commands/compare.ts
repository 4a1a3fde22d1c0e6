import { compare } from '../../commands/compare.ts';
import { isScenarioPath } from '../../scenario/load-scenario.ts';
import { refuseInputs, refuseScenarioFiles } from '../output-files.ts';
import { printReport } from '../print-report.ts';
import { runningTrials, type TrialFlags } from '../running-trials.ts';

export async function run(source: string, flags: TrialFlags & { run?: string[] }): Promise<void> {
  refuseInputs(flags.output, [source]);
  if (!isScenarioPath(source)) await refuseScenarioFiles(flags.output, source);
  await printReport(
    await runningTrials('Comparing', flags, (options) => compare(source, { ...options, runs: flags.run })),
    flags,
  );
}
