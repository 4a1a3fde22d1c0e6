import type { Report } from '../analysis/report.ts';
import { messageOf } from '../domain/errors.ts';
import { type ReportFormat, renderReport } from '../report/formats.ts';
import { plainText } from '../report/plain-text.ts';
import { printJson } from './command.ts';
import { endingOf, writeOutput } from './output-files.ts';

export { checkOutputs } from './output-files.ts';

/**
 * Writes the files that `checkOutputs` has passed. One that still fails is reported and the rest are written: the
 * exit code belongs to the result.
 */
export async function writeReports(report: Report, paths: string[] = []): Promise<void> {
  for (const path of paths) {
    try {
      writeOutput(path, await renderReport(report, endingOf(path).slice(1) as ReportFormat));
    } catch (error) {
      process.stderr.write(`samefacts: ${path} was not written. ${plainText(messageOf(error))}\n`);
    }
  }
}

export async function printReport(report: Report, options: { json?: boolean; output?: string[] } = {}): Promise<void> {
  if (options.json) printJson(report);
  else {
    const [{ renderTerminal }, { terminalOptions }] = await Promise.all([
      import('../report/terminal.ts'),
      import('./print-blocks.ts'),
    ]);
    const hasPage = options.output?.some((path) => endingOf(path) === '.html');
    const next = report.next.filter(({ command }) => !(hasPage && command.endsWith('.html')));
    process.stdout.write(renderTerminal({ ...report, next }, terminalOptions()));
  }
  await writeReports(report, options.output);
}
