import type { Report } from '../analysis/report.ts';
import { renderReport } from '../commands/render-report.ts';
import { messageOf } from '../domain/errors.ts';
import type { ReportFormat } from '../report/formats.ts';
import { terminalBlocks } from '../report/terminal.ts';
import { formatOf, writeOutput } from './output-files.ts';
import { type JsonFlag, print, printNotes, terminalOptions } from './print.ts';

export interface ReportFlags extends JsonFlag {
  output?: string[];
}

/** A file that cannot be written is reported and the rest are written: the exit code belongs to the result. */
export async function writeReports(report: Report, paths: string[] = []): Promise<void> {
  for (const path of paths) {
    try {
      await writeOutput(path, await renderReport(report, formatOf(path) as ReportFormat));
    } catch (error) {
      printNotes([`samefacts: ${path} was not written. ${messageOf(error)}`]);
    }
  }
}

export async function printReport(report: Report, flags: ReportFlags): Promise<void> {
  const hasPage = flags.output?.some((path) => formatOf(path) === 'html');
  const next = report.next.filter(({ command }) => !(hasPage && command.endsWith('.html')));
  print(report, flags, () => terminalBlocks({ ...report, next }, terminalOptions().width));
  await writeReports(report, flags.output);
}
