import type { Report } from '../analysis/report.ts';
import type { EvidenceReader } from '../queries/question-evidence.ts';

/** Lends the evidence behind a report, and the way to its commands' folder, to a format that shows it. */
type EvidenceSource = (use: (read: EvidenceReader | null, folder: string) => string) => Promise<string>;

/** By a file's ending. Each loads on demand: the page's plotting library alone takes a second or more. */
export const FORMATS = {
  html: async (report, withEvidence) => {
    const { renderHtml } = await import('./html.ts');
    return withEvidence((read, folder) => renderHtml(report, read, { folder }));
  },
  md: async (report) => (await import('./markdown.ts')).renderMarkdown(report),
  json: async (report) => `${JSON.stringify(report, null, 2)}\n`,
  csv: async (report) => (await import('./forecast-table.ts')).renderForecastTable(report),
  xml: async (report) => (await import('./junit.ts')).renderJunit(report),
  tex: async (report) => (await import('./latex.ts')).renderLatex(report),
  svg: async (report) => (await import('./svg.ts')).renderSvg(report),
} satisfies Record<string, (report: Report, withEvidence: EvidenceSource) => Promise<string>>;

export type OutputFormat = keyof typeof FORMATS;
/** Formats for a paper hold one part of a report. They stand apart, since released programs list every whole one. */
export type ReportFormat = Exclude<OutputFormat, 'tex' | 'svg'>;
export const REPORT_FORMATS = Object.keys(FORMATS) as OutputFormat[];
