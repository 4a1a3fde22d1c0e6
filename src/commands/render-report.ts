import type { Report } from '../analysis/report.ts';
import { oneOf, validate } from '../domain/validate.ts';
import { withEvidence } from '../queries/question-evidence.ts';
import { workingFolder } from '../queries/working-folder.ts';
import { FORMATS, type OutputFormat, REPORT_FORMATS } from '../report/formats.ts';

/**
 * The text that `--output` writes to a file of this ending; `xml` is JUnit. `html` reads the report's recording.
 *
 * @example
 * writeFileSync('report.html', await renderReport(await compare('scenario.ts'), 'html'));
 */
export async function renderReport(report: Report, format: OutputFormat): Promise<string> {
  const render = FORMATS[validate(oneOf('format', REPORT_FORMATS), format, 'renderReport')];
  return render(report, (use) => withEvidence(report, (read) => use(read, workingFolder())));
}
