import { type ScoreTableOptions, score } from '../../commands/score.ts';
import { REPORT_FORMATS } from '../../report/formats.ts';
import type { NamedRule } from '../../scoring/aggregation.ts';
import { filesIn } from '../../tables/score-files.ts';
import { parseJson } from '../../tables/text/parse-json.ts';
import { checkOutputs } from '../output-files.ts';
import { printReport, type ReportFlags } from '../print-report.ts';

export async function run(
  tables: string[],
  { aggregation, ...flags }: Omit<ScoreTableOptions, 'aggregation'> & ReportFlags & { aggregation?: string[] },
): Promise<void> {
  const files = tables.flatMap(filesIn);
  checkOutputs(flags.output, {
    inputs: typeof flags.questions === 'string' ? [...files, flags.questions] : files,
    formats: REPORT_FORMATS,
  });
  const rules = aggregation?.map(
    (rule) => (/^\s*\{/.test(rule) ? parseJson(rule, '--aggregation') : rule) as NamedRule,
  );
  await printReport(
    await score(tables.length === 1 ? (tables[0] as string) : tables, { ...flags, aggregation: rules }),
    flags,
  );
}
