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
import { renderBlocks } from './terminal/render-blocks.ts';

const SCREEN = 24;

interface Layout {
  width: number;
  verbose?: boolean;
  /** The command ran trials, so their live calls were its own. */
  executed?: boolean;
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
function briefBlocks(report: Report, { width, executed = false }: Layout): Block[] {
  const withNotes = (shown: string[]): Block[] => [
    ...briefVerdicts(report),
    ...simulatedNotice(report),
    ...mainScoreSection(report),
    ...list(shown),
    ...beforeOutcomes(report, 0),
    ...section('Splits', splits(report)),
    ...section('Warnings', list(warnings(report), 'warning')),
    spentLive(report, executed),
    ...commandBlocks(report.next),
  ];
  const fits = (blocks: Block[]): boolean =>
    renderBlocks(blocks, { color: false, width }).trimEnd().split('\n').length <= SCREEN;
  const all = notes(report);
  return all.map((_, dropped) => withNotes(all.slice(0, all.length - dropped))).find(fits) ?? withNotes([]);
}

export function terminalBlocks(report: Report, layout: Layout): Block[] {
  if (report.gate) return gateBlocks(report, report.gate, layout);
  if (!layout.verbose) return briefBlocks(report, layout);
  const differences = drawIntervals(estimates(report.comparisons), report.margin, layout.width);
  return [
    ...verdicts(report),
    ...simulatedNotice(report),
    ...summary(report, section(differencesTitle(report), differences)),
    ...commandBlocks(report.next),
  ];
}
