import { type ScoreTableOptions, score } from '../../commands/score.ts';
import { REPORT_FORMATS } from '../../report/formats.ts';
import { checkOutputs } from '../output-files.ts';
import { printReport, type ReportFlags } from '../print-report.ts';

export async function run(table: string, flags: ScoreTableOptions & ReportFlags): Promise<void> {
  checkOutputs(flags.output, {
    inputs: typeof flags.questions === 'string' ? [table, flags.questions] : [table],
    formats: REPORT_FORMATS,
  });
  await printReport(await score(table, flags), flags);
}
