import type { Report } from '../analysis/report.ts';
import { type Block, commandBlocks, list, section } from './blocks.ts';
import { differencesTitle, estimates, gateChecks, gateEstimates, gateTitle } from './content/differences.ts';
import { mainScores } from './content/scores.ts';
import { summary } from './content/summary.ts';
import { gateFinding, simulatedNotice, verdicts } from './content/verdicts.ts';
import { warnings } from './content/warnings.ts';
import { drawIntervals } from './terminal/interval-drawing.ts';

export function terminalBlocks(report: Report, width: number): Block[] {
  if (report.gate) {
    const shown = report.gate.checks.flatMap(({ against, comparison }) => (against === 'baseline' && comparison) || []);
    return [
      gateFinding(report.gate),
      ...simulatedNotice(report),
      gateChecks(report.gate),
      ...section(gateTitle(report), drawIntervals(gateEstimates(report.gate), report.margin, width)),
      mainScores(report),
      ...section('Warnings', list(warnings({ ...report, comparisons: shown }), 'warning')),
    ];
  }
  const differences = drawIntervals(estimates(report.comparisons), report.margin, width);
  return [
    ...verdicts(report),
    ...simulatedNotice(report),
    ...summary(report, section(differencesTitle(report), differences)),
    ...commandBlocks(report.next),
  ];
}
