import type { Report } from '../analysis/report.ts';
import { oneOf, validate } from '../domain/validate.ts';

/** By a file's ending. Each loads on demand: the page's plotting library alone takes a second or more. */
const FORMATS = {
  html: async (report) => {
    const [{ renderHtml }, { withEvidence }] = await Promise.all([
      import('./html.ts'),
      import('../queries/question-evidence.ts'),
    ]);
    return withEvidence(report, (read) => renderHtml(report, read));
  },
  md: async (report) => (await import('./markdown.ts')).renderMarkdown(report),
  json: async (report) => `${JSON.stringify(report, null, 2)}\n`,
  csv: async (report) => (await import('./forecast-table.ts')).renderForecastTable(report),
  xml: async (report) => (await import('./junit.ts')).renderJunit(report),
} satisfies Record<string, (report: Report) => Promise<string>>;

export type ReportFormat = keyof typeof FORMATS;
export const REPORT_FORMATS = Object.keys(FORMATS) as ReportFormat[];

/**
 * The text that `--output` writes to a file of this ending; `xml` is JUnit. `html` reads the report's recording.
 *
 * @example
 * writeFileSync('report.html', await renderReport(await compare('scenario.ts'), 'html'));
 */
export async function renderReport(report: Report, format: ReportFormat): Promise<string> {
  return FORMATS[validate(oneOf('format', REPORT_FORMATS), format, 'renderReport')](report);
}
