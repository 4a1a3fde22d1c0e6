import type { RecordReport } from '../run/record.ts';
import { printReport } from './print-report.ts';

export async function printRecord(report: RecordReport, flags: { json?: boolean }): Promise<void> {
  await printReport(report, flags);
}
