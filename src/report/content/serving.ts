import type { ConfigSummary } from '../../compare/config-summary.ts';
import type { Served } from '../../domain/run.ts';
import type { Report } from '../../run/report.ts';
import { type Block, table } from '../blocks.ts';
import { decimal, NONE, whole } from '../figures.ts';

/** How a request was answered, in words. */
export const SERVED_AS: Record<Served, string> = {
  live: 'live',
  exact: 'as recorded',
  pool: 'from the pool',
  fixed: 'fixed set',
  none: 'emptied',
  missed: 'missed',
  stale: 'stale',
  refused: 'refused',
};

const WAYS = ['live', 'exact', 'pool', 'fixed', 'none', 'refused', 'missed'] as const;

const POOL_LIMIT =
  'The pool holds only what was recorded, so it cannot show that new queries would have found better documents live.';

export function serving({ configs }: Report): Block[] {
  if (!configs.some(({ evidence }) => evidence)) return [];
  const used = WAYS.filter((way) => way === 'missed' || configs.some(({ evidence }) => evidence?.[way]));
  const counts = table(configs, {
    config: ({ name }) => name,
    ...Object.fromEntries(
      used.map((way) => [`>${SERVED_AS[way]}`, ({ evidence }: ConfigSummary) => whole(evidence?.[way])]),
    ),
  });
  return used.includes('pool') ? [counts, { kind: 'text', text: POOL_LIMIT, tone: 'quiet' }] : [counts];
}

/** Prices are in the scenario's own currency, so amounts carry no sign. */
export function cost({ configs }: Report): Block[] {
  const any = (count: (config: ConfigSummary) => number | undefined): boolean => configs.some(count);
  if (!any(({ modelCalls: calls }) => calls && calls.live + calls.replayed + calls.stale)) return [];
  return [
    table(configs, {
      config: ({ name }) => name,
      '>live calls': ({ modelCalls }) => whole(modelCalls?.live),
      '>reused': ({ modelCalls }) => whole(modelCalls?.replayed),
      ...(any(({ modelCalls }) => modelCalls?.stale) && { '>stale': ({ modelCalls }) => whole(modelCalls?.stale) }),
      '>tokens in': ({ tokens }) => whole(tokens?.input),
      '>out': ({ tokens }) => whole(tokens?.output),
      ...(configs.some(({ cost }) => cost) && {
        '>cost': ({ cost }) => (cost ? decimal(cost.total) : NONE),
        '>of it live': ({ cost }) => (cost ? decimal(cost.live) : NONE),
      }),
    }),
  ];
}
