import type { RecordReport } from '../analysis/report.ts';
import { recordBlocks } from '../report/record.ts';
import { countTraffic } from '../store/contents.ts';
import { withRecording } from '../store/recording.ts';
import { printJson } from './command.ts';
import { printBlocks } from './print-blocks.ts';

export async function printRecord(report: RecordReport, { json }: { json?: boolean }): Promise<void> {
  if (json) return printJson(report);
  const traffic = report.recording ? await withRecording(report.recording.path, 'read', countTraffic) : [];
  printBlocks(recordBlocks(report, traffic));
}
