import type { StreamedShown } from '../../queries/shown.ts';
import type { Block } from '../blocks.ts';
import { simulatedNotice } from '../content/verdicts.ts';
import { flaggedBlocks } from './flagged.ts';
import { matchBlocks } from './matches.ts';
import { overviewBlocks } from './overview.ts';
import type { View } from './pieces.ts';
import { questionBlocks } from './question.ts';
import { trialBlocks } from './trial.ts';

type ShowView = View & { search?: string | undefined; limit: number };

function contentBlocks(shown: StreamedShown, view: ShowView): Block[] {
  if ('trial' in shown) return trialBlocks(shown.trial, view);
  if ('matches' in shown) return matchBlocks(shown, view.search ?? '');
  if ('flagged' in shown) return flaggedBlocks(shown.flagged, view.limit, view);
  if ('question' in shown) return questionBlocks(shown, [...shown.searches], view);
  return overviewBlocks(shown, shown.digest, view);
}

export function shownBlocks(shown: StreamedShown, view: ShowView): Block[] {
  return [...simulatedNotice(shown), ...contentBlocks(shown, view)];
}

/** The JSON of `shown`, with one search in memory at a time. */
export function* shownJson(shown: StreamedShown): Generator<string> {
  const head = JSON.stringify({ ...shown, searches: undefined }, null, 2);
  if (!('searches' in shown)) return yield `${head}\n`;
  yield `${head.slice(0, -2)},\n  "searches": [`;
  let separator = '';
  for (const search of shown.searches) {
    yield `${separator}\n    ${JSON.stringify(search, null, 2).replaceAll('\n', '\n    ')}`;
    separator = ',';
  }
  yield '\n  ]\n}\n';
}
