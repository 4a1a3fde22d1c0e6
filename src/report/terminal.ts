import type { GateResult } from '../analysis/gate/gate-result.ts';
import type { Report } from '../analysis/report.ts';
import { type Block, commandBlocks, list, section } from './blocks.ts';
import { beforeOutcomes } from './content/before-outcomes.ts';
import { differencesTitle, estimates, gateChecks, gateEstimates, gateTitle, splits } from './content/differences.ts';
import { mainScoreSection, mainScores } from './content/scores.ts';
import { spentLive } from './content/serving.ts';
import { summary } from './content/summary.ts';
import { briefVerdicts, gateFinding, simulatedNotice, verdicts } from './content/verdicts.ts';
import { notes, warnings } from './content/warnings.ts';
import { drawIntervals } from './terminal/interval-drawing.ts';

interface Layout {
  width: number;
  verbose?: boolean;
}

function gateBlocks(report: Report, gate: GateResult, { width, verbose }: Layout): Block[] {
  const shown = gate.checks.flatMap(({ against, comparison }) => (against === 'baseline' && comparison) || []);
  return [
    gateFinding(gate),
    ...simulatedNotice(report),
    gateChecks(gate),
    ...(verbose ? section(gateTitle(report), drawIntervals(gateEstimates(gate), report.margin, width)) : []),
    mainScores(report),
    ...section('Warnings', list(warnings({ ...report, comparisons: shown }), 'warning')),
  ];
}

/** One screen. Only what the user asked for, or must know before trusting a figure, may run past it. */
function briefBlocks(report: Report): Block[] {
  return [
    ...briefVerdicts(report),
    ...simulatedNotice(report),
    ...mainScoreSection(report),
    ...list(notes(report)),
    ...beforeOutcomes(report, 0),
    ...section('Splits', splits(report)),
    ...section('Warnings', list(warnings(report), 'warning')),
    spentLive(report),
    ...commandBlocks(report.next),
  ];
}

export function terminalBlocks(report: Report, layout: Layout): Block[] {
  if (report.gate) return gateBlocks(report, report.gate, layout);
  if (!layout.verbose) return briefBlocks(report);
  const differences = drawIntervals(estimates(report.comparisons), report.margin, layout.width);
  return [
    ...verdicts(report),
    ...simulatedNotice(report),
    ...summary(report, section(differencesTitle(report), differences)),
    ...commandBlocks(report.next),
  ];
}
