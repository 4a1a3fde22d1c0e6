import { join } from 'node:path';
import type { Report } from '../analysis/report.ts';
import { renderPlots } from '../commands/render-plots.ts';
import { renderReport } from '../commands/render-report.ts';
import { messageOf } from '../domain/errors.ts';
import type { OutputFormat } from '../report/formats.ts';
import { terminalBlocks } from '../report/terminal.ts';
import { formatOf, writeOutput } from './output-files.ts';
import { type JsonFlag, print, printNotes, terminalOptions } from './print.ts';

export interface ReportFlags extends JsonFlag {
  output?: string[];
  plots?: string;
  verbose?: boolean;
}

/** A file that cannot be written is reported and the rest are written: the exit code belongs to the result. */
export async function writeReports(report: Report, paths: string[] = []): Promise<void> {
  for (const path of paths) {
    try {
      await writeOutput(path, await renderReport(report, formatOf(path) as OutputFormat));
    } catch (error) {
      printNotes([`samefacts: ${path} was not written. ${messageOf(error)}`]);
    }
  }
}

async function writePlots(report: Report, folder: string): Promise<void> {
  try {
    const plots = await renderPlots(report);
    if (plots.length === 0) printNotes(['samefacts: this result has nothing to plot.']);
    for (const { name, svg } of plots) await writeOutput(join(folder, name), svg);
  } catch (error) {
    printNotes([`samefacts: the plots were not all written to ${folder}. ${messageOf(error)}`]);
  }
}

export async function printReport(report: Report, flags: ReportFlags, { executed = false } = {}): Promise<void> {
  const hasPage = flags.output?.some((path) => formatOf(path) === 'html');
  const next = report.next.filter(({ command }) => !(hasPage && command.endsWith('.html')));
  print(report, flags, () =>
    terminalBlocks({ ...report, next }, { ...terminalOptions(), verbose: flags.verbose, executed }),
  );
  await writeReports(report, flags.output);
  if (flags.plots !== undefined) await writePlots(report, flags.plots);
}
