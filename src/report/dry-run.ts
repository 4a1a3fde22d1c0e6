import type { DryRun } from '../analysis/dry-run.ts';
import { firstFew } from '../domain/phrasing.ts';
import { type Block, finding, table } from './blocks.ts';
import { counted, decimal, whole } from './figures.ts';

function topUpFinding({ searches, pages, rechecks, resolved }: NonNullable<DryRun['topUp']>): Block {
  const detail = [
    'There may be more: new results lead to new requests, and nothing is known past a model call that is not recorded.',
    rechecks > 0 &&
      `Time has passed, so up to ${rechecks} recorded searches would be asked again, to see how far the web has moved.`,
    resolved.length > 0 &&
      `It would leave out ${counted(resolved.length, 'resolved question')} (${firstFew(resolved)}).`,
  ];
  const text = `The top-up would send at least ${counted(searches, 'search', 'searches')} and ${counted(pages, 'other request')} live.`;
  return finding('neutral', text, ...detail.filter((line) => line !== false));
}

function costWords(cost: number | null): string[] {
  if (cost === null)
    return ["To estimate the cost, give each model's `prices` in the scenario, and try it once with --limit 3."];
  return cost > 0 ? [`That would cost about ${decimal(cost)}, going by the tokens of earlier trials.`] : [];
}

export function dryRunBlocks({ trials, needLiveModel, configs, topUp, judgements, cost }: DryRun): Block[] {
  const text = `${whole(needLiveModel)} of ${counted(trials, 'trial')} would need the live model.`;
  return [
    finding('neutral', text, ...costWords(cost), 'This was a dry run: nothing was called, and nothing was stored.'),
    ...(judgements === undefined
      ? []
      : [
          finding(
            'neutral',
            `Scorers would need it for ${counted(judgements, 'judgement')}, and judges for each answer that is not known yet.`,
          ),
        ]),
    ...(topUp ? [topUpFinding(topUp)] : []),
    table(configs, {
      Configuration: ({ name }) => name,
      '>Trials': ({ trials }) => whole(trials),
      '>Need the live model': ({ needLiveModel }) => whole(needLiveModel),
      '>Miss evidence': ({ missedEvidence }) => whole(missedEvidence),
      ...(configs.some(({ cost }) => cost) && { '>Cost': ({ cost }) => decimal(cost) }),
    }),
  ];
}
