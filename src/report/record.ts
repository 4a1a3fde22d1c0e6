import type { RecordReport, StudyTotals, Today } from '../analysis/report.ts';
import type { ExchangeKind, TrafficCount } from '../domain/exchange.ts';
import { type Block, commandBlocks, finding, list, note, section, table } from './blocks.ts';
import { guardDecisions, leakageCounts } from './content/audits.ts';
import { mainScoreSection, scoreSection } from './content/scores.ts';
import { cost, spentLive } from './content/serving.ts';
import { simulatedNotice } from './content/verdicts.ts';
import { warnings } from './content/warnings.ts';
import { counted, decimal, series, whole } from './figures.ts';
import { clip } from './plain-text.ts';

function dayAndTotals({ evidenceRequests, modelCalls, again }: Today, totals: StudyTotals): string {
  const spent = `${counted(evidenceRequests, 'request')} for evidence and ${counted(modelCalls, 'model call')} went live`;
  const held = series([
    `${counted(totals.occasions, 'occasion')} of ${counted(totals.questions, 'question')} over ${counted(totals.days, 'day')}`,
    counted(totals.searches, 'search', 'searches'),
    counted(totals.modelCalls, 'model call'),
  ]);
  return `Today ${spent}${again > 0 ? `, and ${whole(again)} of the questions had been forecast before` : ''}. In all it holds ${held}.`;
}

const MOST_LISTED = 10;

function toSubmit({ today }: RecordReport): Block[] {
  if (!today?.forecasts[0]) return [];
  const { forecasts } = today;
  const shown = table(forecasts.slice(0, MOST_LISTED), {
    question: ({ question }) => question,
    forecast: ({ status, probability, answer }) => {
      if (status !== 'ok') return status;
      return probability === null ? clip(JSON.stringify(answer), 60) : decimal(probability, 3);
    },
  });
  const more = forecasts.length > MOST_LISTED ? `And ${whole(forecasts.length - MOST_LISTED)} more. ` : '';
  return section(`Today's forecasts, by ${forecasts[0]?.config}`, [
    shown,
    note(`${more}--json has them as today.forecasts.`),
  ]);
}

function holdings({ leakage, today, totals }: RecordReport, traffic: TrafficCount[]): string {
  if (today && totals) return dayAndTotals(today, totals);
  const frozen = (...kinds: ExchangeKind[]): number =>
    traffic.reduce((sum, { kind, exchanges, failed }) => sum + (kinds.includes(kind) ? exchanges - failed : 0), 0);
  const others = frozen('fetch', 'http');
  const unrecognised = frozen('search') === 0 && frozen('http') > 0;
  const hint =
    ' If those are searches, name their API in `evidence.sources` or `evidence.providers`, or a new query will miss.';
  return `It holds ${series([
    counted(frozen('search'), 'search', 'searches'),
    counted(leakage?.documents ?? 0, 'document'),
    ...(others > 0 ? [counted(others, 'other request')] : []),
    counted(frozen('model'), 'model call'),
  ])}.${unrecognised ? hint : ''}`;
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
export function recordBlocks(report: RecordReport, traffic: TrafficCount[], verbose = false): Block[] {
  const audits = [
    ...section('Leakage', leakageCounts(report.leakage)),
    ...section('Guards', guardDecisions(report.guards)),
  ];
  return [
    lead(report, traffic),
    ...simulatedNotice(report),
    ...(report.today ? toSubmit(report) : (verbose ? scoreSection : mainScoreSection)(report)),
    ...(verbose ? audits : []),
    ...section('Warnings', list(warnings({ ...report, comparisons: [] }), 'warning')),
    ...(verbose ? section('Model calls and cost', cost(report)) : [spentLive(report)]),
    ...commandBlocks(report.next.slice(0, 1)),
  ];
}
