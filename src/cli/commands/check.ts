import { check } from '../../commands/check.ts';
import { printReport } from '../print-report.ts';
import { runningTrials, type TrialFlags } from '../running-trials.ts';

export async function run(scenario: string, flags: TrialFlags): Promise<void> {
  const report = await runningTrials('Checking', flags, (options) => check(scenario, options));
  await printReport(report, flags);
  process.exitCode = report.gate.exitCode;
}
