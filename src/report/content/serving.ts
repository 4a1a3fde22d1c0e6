import type { ConfigSummary } from '../../analysis/config-summary.ts';
import type { Report } from '../../analysis/report.ts';
import { isEarlierVersion } from '../../domain/run.ts';
import type { Served } from '../../domain/trial.ts';
import { sum } from '../../scoring/moments.ts';
import { type Block, note, table } from '../blocks.ts';
import { counted, decimal, NONE, percent, whole } from '../figures.ts';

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

/** By configuration. */
function coverageOf({ comparisons }: Report): Map<string, number> {
  return new Map(
    comparisons.flatMap(({ baseline, candidate, support }): [string, number][] =>
      support
        ? [
            [baseline, support.coverage.baseline],
            [candidate, support.coverage.candidate],
          ]
        : [],
    ),
  );
}

function drift({ comparisons }: Report): Block[] {
  const measured = comparisons.find(({ support }) => support?.drift)?.support?.drift;
  if (!measured) return [];
  const asked = counted(measured.searches, 'recorded search', 'recorded searches');
  return [
    note(
      `The top-up asked ${asked} again: ${percent(measured.moved)} of their results are gone, and ${percent(measured.later)} of them find text that may be newer.`,
    ),
  ];
}

const COVERED = 'Covered is an estimate: the share of its searches that the recording holds, or holds a rewording of.';

export function serving(report: Report): Block[] {
  const { configs } = report;
  if (!configs.some(({ evidence }) => evidence)) return [];
  const used = WAYS.filter((way) => way === 'missed' || configs.some(({ evidence }) => evidence?.[way]));
  const coverage = used.includes('pool') ? coverageOf(report) : new Map<string, number>();
  const counts = table(configs, {
    config: ({ name }) => name,
    ...Object.fromEntries(
      used.map((way) => [`>${SERVED_AS[way]}`, ({ evidence }: ConfigSummary) => whole(evidence?.[way])]),
    ),
    ...(coverage.size > 0 && { '>covered': ({ name }) => percent(coverage.get(name)) }),
  });
  return [counts, ...(coverage.size > 0 ? [note(COVERED)] : []), ...drift(report)];
}

const UNCOUNTED =
  '≥ and "unknown" mark replies that gave no token counts. An OpenAI stream gives them only with stream_options.include_usage.';

const hasUncounted = ({ models = [] }: Pick<ConfigSummary, 'models'>): boolean =>
  models.some(({ uncounted }) => uncounted > 0);

/** A total that leaves out some replies is only a floor, and one that leaves out all of them is no figure. */
function total(config: ConfigSummary, figure: string): string {
  if (!hasUncounted(config)) return figure;
  return config.models?.every(({ calls, uncounted }) => uncounted === calls) ? 'unknown' : `≥${figure}`;
}

const costOf = (config: ConfigSummary): string => (config.cost ? total(config, decimal(config.cost.total)) : NONE);

function seconds(value: number | undefined): string {
  if (value === undefined) return NONE;
  return value < 1 ? `${Math.round(value * 1000)} ms` : `${value.toFixed(1)} s`;
}

/** The columns that stand beside the scores, where they are known. An invalid run stopped short, so it has neither. */
export function spendingColumns(configs: ConfigSummary[]): Record<string, (config: ConfigSummary) => string> {
  const valid = configs.filter(({ valid }) => valid);
  return {
    ...(valid.some(({ cost }) => cost) && { '>cost': (config) => (config.valid ? costOf(config) : NONE) }),
    ...(valid.some(({ latency }) => latency) && {
      '>latency': ({ valid, latency }) => (valid ? seconds(latency?.median) : NONE),
    }),
  };
}

/** Ends a short report, with what the command spent if it `executed`. A judge's calls count; an earlier version's do not. */
export function spentLive({ configs, scorers = [] }: Report, executed = true): Block {
  const current = configs.filter(({ name, versionOf }) => !isEarlierVersion({ config: name, versionOf }));
  const all = [...current, ...(current.length === configs.length ? scorers : [])];
  const callers = all.filter(({ modelCalls }) => executed && modelCalls?.live);
  const calls = sum(callers.map(({ modelCalls }) => modelCalls?.live ?? 0));
  const isPriced = callers.every((caller) => caller.cost && !hasUncounted(caller));
  const paid = isPriced ? `, for ${decimal(sum(callers.map(({ cost }) => cost?.live ?? 0)))}` : '';
  const spent =
    calls > 0
      ? `${current.length === configs.length ? 'This' : 'The pipeline'} made ${counted(calls, 'live model call')}${paid}. `
      : '';
  return note(`${spent}--verbose has the rest.`);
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
      '>tokens in': (config) => total(config, whole(config.tokens?.input)),
      '>out': (config) => total(config, whole(config.tokens?.output)),
      ...(configs.some(({ cost }) => cost) && {
        '>cost': costOf,
        '>of it live': (config) => {
          const paid = decimal(config.cost?.live);
          return config.cost && config.modelCalls?.live ? total(config, paid) : paid;
        },
      }),
    }),
    ...(configs.some(hasUncounted) ? [note(UNCOUNTED)] : []),
  ];
}
