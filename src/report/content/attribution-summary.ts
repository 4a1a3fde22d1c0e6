import type { Attribution } from '../../analysis/attribution/attribution.ts';
import { counted } from '../../domain/phrasing.ts';
import { type Block, list, note, section } from '../blocks.ts';
import { attributionShares, combinationScores } from './differences.ts';
import { simulatedNotice } from './verdicts.ts';

/** What `attribute` prints. */
export function attributionSummary(attribution: Attribution): Block[] {
  const { trusted, warnings, modelCalls } = attribution;
  return [
    ...attributionShares(attribution),
    ...simulatedNotice(attribution),
    ...section('Every combination', trusted ? [combinationScores(attribution)] : []),
    ...section('Warnings', list(warnings, 'warning')),
    note(`It made ${counted(modelCalls.live, 'live model call')}.`),
  ];
}
