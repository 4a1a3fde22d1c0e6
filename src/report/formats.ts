import type { Report } from '../run/report.ts';

export type Format = (report: Report) => Promise<string>;

/** By a file's ending. Each loads on demand: the page's plotting library alone takes a second or more. */
export const FORMATS: Record<string, Format> = {
  '.html': async (report) => {
    const [{ renderHtml }, { withEvidence }] = await Promise.all([
      import('./html.ts'),
      import('../run/inspect/question-evidence.ts'),
    ]);
    return withEvidence(report, (read) => renderHtml(report, read));
  },
  '.md': async (report) => (await import('./markdown.ts')).renderMarkdown(report),
  '.json': async (report) => `${JSON.stringify(report, null, 2)}\n`,
  '.csv': async (report) => (await import('./forecast-table.ts')).renderForecastTable(report),
  '.xml': async (report) => (await import('./junit.ts')).renderJunit(report),
};
