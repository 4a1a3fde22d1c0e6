import type { Report } from '../analysis/report.ts';
import type { PlotFile } from '../report/svg.ts';

/**
 * Every plot of the HTML report, as the SVG files that `--plots` writes.
 *
 * @example
 * for (const { name, svg } of await renderPlots(await compare('scenario.ts'))) writeFileSync(name, svg);
 */
export async function renderPlots(report: Report): Promise<PlotFile[]> {
  return (await import('../report/svg.ts')).plotFiles(report);
}
