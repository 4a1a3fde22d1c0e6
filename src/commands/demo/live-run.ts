import type { Drift } from '../../analysis/demo-report.ts';
import type { Report } from '../../analysis/report.ts';
import { mean } from '../../scoring/moments.ts';
import { withRecording } from '../../store/recording.ts';

/** What one run against the live search engine read and concluded. */
export interface LiveRun {
  questions: number;
  searches: number;
  modelCalls: number;
  brier: number | null;
  documents: Set<string>;
  forecasts: number[];
}

export async function readLiveRun(path: string, { configs: [config], rows, fairness }: Report): Promise<LiveRun> {
  const urls = await withRecording(path, 'read', ({ exchanges, documents }) =>
    rows
      .flatMap(({ question }) => exchanges.ofQuestion(question))
      .flatMap(({ id }) => documents.entriesOf(id).map(({ url }) => url)),
  );
  return {
    questions: rows.length,
    searches: fairness?.configs[0]?.searches ?? 0,
    modelCalls: config?.modelCalls?.live ?? 0,
    brier: config?.brier ?? null,
    documents: new Set(urls),
    forecasts: rows.map(({ forecasts }) => forecasts[0]?.probability ?? Number.NaN),
  };
}

export function driftBetween(first: LiveRun, second: LiveRun, days: number): Drift {
  return {
    days,
    newDocuments: mean([...second.documents].map((url) => Number(!first.documents.has(url)))),
    meanShift: mean(second.forecasts.map((forecast, row) => Math.abs(forecast - (first.forecasts[row] ?? Number.NaN)))),
    brier: [first.brier, second.brier],
  };
}
