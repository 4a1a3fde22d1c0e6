import type { QuestionReadings, Reading } from '../analysis/audits/audit.ts';
import type { DocumentEntry, Exchange } from '../domain/exchange.ts';
import { EVIDENCE_KINDS } from '../domain/exchange.ts';
import type { Question } from '../domain/question.ts';
import type { Run } from '../domain/run.ts';
import type { Trial } from '../domain/trial.ts';
import { groupBy } from '../scoring/group-by.ts';
import type { Recording } from '../store/recording.ts';

function fromRequests(recording: Recording, trials: Trial[], entries: Map<number, DocumentEntry[]>): Reading {
  const reading = { trials, searches: 0, recorded: 0, ranked: 0, documents: new Set<DocumentEntry>() };
  for (const { kind, served, exchange, documents } of trials.flatMap(({ id }) => recording.trials.requests(id))) {
    if (kind === 'search') {
      reading.searches++;
      if (served === 'live' || served === 'exact') reading.recorded++;
      if (served === 'pool') reading.ranked++;
    }
    const given = documents?.map(([from, rank]) => entries.get(from)?.[rank]) ?? entries.get(exchange ?? 0) ?? [];
    for (const entry of given) if (entry) reading.documents.add(entry);
  }
  return reading;
}

/** Walks the recording a question at a time and reads no body, so that memory stays flat however large it is. */
export function* readingsOf(
  recording: Recording,
  runs: Run[],
  questions: Question[],
): Generator<QuestionReadings & { evidence: Exchange[] }> {
  const trialsByRun = runs.map((run) => groupBy(run.trials, ({ question }) => question));
  for (const question of questions) {
    const trialLists = trialsByRun.map((trials) => trials.get(question.id));
    if (!trialLists.some(Boolean)) continue;
    const evidence = recording.exchanges
      .evidenceOf(question.id)
      .filter(({ kind, failure }) => !failure && EVIDENCE_KINDS.includes(kind));
    const entries = new Map(evidence.map(({ id }) => [id, recording.documents.entriesOf(id)]));
    // Runs that differ only in aggregation hold the same trials.
    const known = new Map<string, Reading>();
    const read = (trials: Trial[]): Reading => {
      const key = trials.map(({ id }) => id).join();
      const reading = known.get(key) ?? fromRequests(recording, trials, entries);
      known.set(key, reading);
      return reading;
    };
    yield {
      question,
      evidence,
      documents: [...entries.values()].flat(),
      capturedAt: evidence.map(({ capturedAt }) => capturedAt),
      readings: trialLists.map((trials) => trials && read(trials)),
    };
  }
}
