import type { Report } from '../../analysis/report.ts';
import { type Block, list, section } from '../blocks.ts';
import { debateConduct, guardDecisions, leakageCounts, memberAgreement, overlap, stageScores } from './audits.ts';
import { beforeOutcomes } from './before-outcomes.ts';
import { attributionShares, splits } from './differences.ts';
import { baselineName, changes } from './factors.ts';
import { scorerSections } from './scorers.ts';
import { scoreSection } from './scores.ts';
import { cost, serving } from './serving.ts';
import { notes, warnings } from './warnings.ts';

/** Only a study with stages is about its inner workings. The page and the JSON have the diagnostics of every study. */
function stageFindings({ diagnostics }: Report): Block[] {
  if (!diagnostics?.steps.some(({ step }) => step !== 'members' && step !== 'aggregate')) return [];
  return [
    ...section('Scores step by step', stageScores(diagnostics)),
    ...section('How alike the members are', memberAgreement(diagnostics)),
    ...section('Debates', debateConduct(diagnostics)),
  ];
}

/** What follows the verdicts in the terminal and in Markdown. Each shows the `differences` in its own way. */
export function summary(report: Report, differences: Block[]): Block[] {
  return [
    ...scoreSection(report),
    ...differences,
    ...list(notes(report)),
    ...beforeOutcomes(report, 3),
    ...section('Attribution', attributionShares(report.attribution)),
    ...section('Splits', splits(report)),
    ...scorerSections(report),
    ...section(`What changed from ${baselineName(report)}`, changes(report)),
    ...section('How evidence was served', [...serving(report), ...overlap(report.fairness)]),
    ...section('Leakage', leakageCounts(report.leakage)),
    ...section('Guards', guardDecisions(report.guards)),
    ...stageFindings(report),
    ...section('Warnings', list(warnings(report), 'warning')),
    ...section('Model calls and cost', cost(report)),
  ];
}
