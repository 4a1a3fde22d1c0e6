import { record } from '../../commands/record.ts';
import { showTraffic } from '../../commands/show.ts';
import { recordBlocks } from '../../report/record.ts';
import { print, printNotes } from '../print.ts';
import { runningTrials, type TrialFlags } from '../running-trials.ts';

export async function run(scenario: string, flags: TrialFlags & { verbose?: boolean }): Promise<void> {
  const onWarning = (warning: string): void => printNotes([warning], 'Warning: ');
  const report = await runningTrials('Recording', flags, (options) => record(scenario, { ...options, onWarning }));
  const traffic = report.recording && !flags.json && !report.today ? await showTraffic(report.recording.path) : [];
  print(report, flags, () => recordBlocks(report, traffic, flags.verbose));
}
