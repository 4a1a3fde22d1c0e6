import type { DryRun } from '../analysis/dry-run.ts';
import { type Block, finding, table } from './blocks.ts';
import { counted, whole } from './figures.ts';

export function dryRunBlocks({ trials, needLiveModel, configs }: DryRun): Block[] {
  const text = `${whole(needLiveModel)} of ${counted(trials, 'trial')} would need the live model.`;
  return [
    finding('neutral', text, 'This was a dry run: nothing was called, and nothing was stored.'),
    table(configs, {
      Configuration: ({ name }) => name,
      '>Trials': ({ trials }) => whole(trials),
      '>Need the live model': ({ needLiveModel }) => whole(needLiveModel),
      '>Miss evidence': ({ missedEvidence }) => whole(missedEvidence),
    }),
  ];
}
