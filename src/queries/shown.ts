import type { Recording } from '../store/recording.ts';
import { findDocuments, type Matches } from './find-documents.ts';
import { type Flagged, flaggedDecisions } from './flagged.ts';
import { isSimulated, type Overview, overviewOf } from './overview.ts';
import { findQuestion, type QuestionRecord, questionRecord } from './question-record.ts';
import { type RecordedSearch, recordedSearches } from './recorded-searches.ts';
import { type TrialRecord, trialRecord } from './trial-record.ts';

/** With none of these, an overview is shown. */
export interface ShowOptions {
  /** One question. It also narrows `search` and `flagged`. */
  question?: string | undefined;
  /** One trial's timeline. */
  trial?: number | undefined;
  /** The documents that hold all of these words. */
  search?: string | undefined;
  /** What guards flagged or blocked. */
  flagged?: boolean | undefined;
  /** The most matches of `search`; 20 by default. */
  limit?: number | undefined;
}

export type Shown<Searches = RecordedSearch[]> = { simulated: boolean } & (
  | { trial: TrialRecord }
  | Matches
  | { flagged: Flagged[] }
  | ({ digest: string; searches: Searches } & (Overview | QuestionRecord))
);

/** Its searches are read one at a time, while the recording is open. */
export type StreamedShown = Shown<Iterable<RecordedSearch>>;

export function shownOf(recording: Recording, options: ShowOptions): StreamedShown {
  const { question, trial, search, flagged, limit = 20 } = options;
  const simulated = isSimulated(recording);
  if (trial !== undefined) return { simulated, trial: trialRecord(recording, trial) };
  if (question !== undefined) findQuestion(recording, question);
  if (search !== undefined) return { simulated, ...findDocuments(recording, search, { question, limit }) };
  if (flagged) return { simulated, flagged: flaggedDecisions(recording, question) };
  const contents = question === undefined ? overviewOf(recording) : questionRecord(recording, question);
  return {
    simulated,
    digest: recording.evidenceDigest(),
    ...contents,
    searches: recordedSearches(recording, question),
  };
}
