import type { Attribution } from '../../analysis/attribution/attribution.ts';
import { counted } from '../../domain/phrasing.ts';
import { type Block, list, section } from '../blocks.ts';
import { attributionShares, combinationScores } from './differences.ts';
import { SIMULATED } from './verdicts.ts';

/** What `attribute` prints. */
export function attributionSummary(attribution: Attribution): Block[] {
  const { trusted, simulated, warnings, modelCalls } = attribution;
  return [
    ...attributionShares(attribution),
    ...(simulated ? [{ kind: 'text', text: SIMULATED, tone: 'warning' } as const] : []),
    ...section('Every combination', trusted ? [combinationScores(attribution)] : []),
    ...section('Warnings', list(warnings, 'warning')),
    { kind: 'text', text: `It made ${counted(modelCalls.live, 'live model call')}.`, tone: 'quiet' },
  ];
}
