import type { RecordReport } from '../analysis/report.ts';
import type { ExchangeKind, TrafficCount } from '../domain/exchange.ts';
import { type Block, commandBlocks, finding, list, section } from './blocks.ts';
import { guardDecisions, leakageCounts } from './content/audits.ts';
import { scoreSection } from './content/scores.ts';
import { cost } from './content/serving.ts';
import { simulatedNotice } from './content/verdicts.ts';
import { warnings } from './content/warnings.ts';
import { counted, series, whole } from './figures.ts';

function holdings({ leakage }: RecordReport, traffic: TrafficCount[]): string {
  const frozen = (...kinds: ExchangeKind[]): number =>
    traffic.reduce((sum, { kind, exchanges, failed }) => sum + (kinds.includes(kind) ? exchanges - failed : 0), 0);
  const others = frozen('fetch', 'http');
  return `It holds ${series([
    counted(frozen('search'), 'search', 'searches'),
    counted(leakage?.documents ?? 0, 'document'),
    ...(others > 0 ? [counted(others, 'other request')] : []),
    counted(frozen('model'), 'model call'),
  ])}.`;
}

function reproduced({ reproduction: { checked, faults } }: RecordReport): string[] {
  if (checked === 0) return [];
  return [
    `${whole(checked - faults.length)} of ${counted(checked, 'trial')} came out the same when run again offline.`,
  ];
}

function lead(report: RecordReport, traffic: TrafficCount[]): Block {
  const { trusted, configs, comparisons, rows, recording, reproduction } = report;
  const done = `Recorded ${counted(rows.length, 'question')} in ${recording?.path}`;
  if (!trusted) {
    const ofRuns = configs.flatMap(({ name, reasons }) => reasons.map((reason) => `${name}: ${reason}`));
    const reasons = new Set([...ofRuns, ...comparisons.flatMap((contrast) => contrast.reasons)]);
    return finding('warning', `${done}, but the result cannot be trusted.`, ...reasons, holdings(report, traffic));
  }
  const detail = [holdings(report, traffic), ...reproduced(report), `Digest ${recording?.evidenceDigest}`];
  return reproduction.faults.length > 0
    ? finding('warning', `${done}, but some will not reproduce.`, ...detail)
    : finding('neutral', `${done}.`, ...detail);
}

/** What `record` froze. It gives no verdict: that is for a replay, in which every side meets the same pool. */
export function recordBlocks(report: RecordReport, traffic: TrafficCount[]): Block[] {
  return [
    lead(report, traffic),
    ...simulatedNotice(report),
    ...scoreSection(report),
    ...section('Leakage', leakageCounts(report.leakage)),
    ...section('Guards', guardDecisions(report.guards)),
    ...section('Warnings', list(warnings({ ...report, comparisons: [] }), 'warning')),
    ...section('Model calls and cost', cost(report)),
    ...commandBlocks(report.next.slice(0, 1)),
  ];
}
