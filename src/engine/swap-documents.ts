import type { Run } from '../domain/run.ts';
import type { DocumentRef, Trial } from '../domain/trial.ts';
import { twinOf } from '../history/trial-key.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { groupBy } from '../scoring/group-by.ts';
import type { Recording } from '../store/recording.ts';
import { BorrowedResults } from '../traffic/gateway/borrowed-results.ts';
import type { EvidenceRequest } from './evidence-plan.ts';
import { runConfigs } from './run-configs.ts';
import type { Session } from './session.ts';

function searchesOf(
  { trials, documents }: Recording,
  trial: Trial | undefined,
): { query: string; found: DocumentRef[] }[] {
  return (trial ? trials.requests(trial.id) : [])
    .filter(({ kind, served }) => kind === 'search' && served !== 'refused')
    .map(({ query, exchange, documents: shown }) => ({
      query: query ?? '',
      found: shown ?? documents.entriesOf(exchange ?? 0).map(({ exchange, rank }) => [exchange, rank]),
    }));
}

/**
 * Runs a configuration again, with its searches answered by what another run's twin trials found, whatever they ask.
 * `own` is its ordinary run.
 */
export async function runWithDocumentsOf(
  session: Session,
  config: ResolvedConfig,
  own: Run,
  other: Run,
  topUp: boolean | undefined,
): Promise<Run> {
  const byQuestion = [own, other].map(({ trials }) => groupBy(trials, ({ question }) => question));
  const borrow: EvidenceRequest['borrow'] = (question, { repeat, member, stage }) => {
    const place = { repeat, member, stage: stage?.name ?? null };
    const [mine = [], theirs = []] = byQuestion.map((trials) =>
      searchesOf(session.recording, twinOf(place, trials.get(question) ?? [])),
    );
    const [had, gets] = [mine, theirs].map((searches) => searches.map(({ found }) => found));
    // Served as ever, it repeats its own trial and costs no model call.
    if (JSON.stringify(had) === JSON.stringify(gets)) return undefined;
    return new BorrowedResults(
      gets ?? [],
      mine.map(({ query }) => query),
    );
  };
  const swapped = { ...config, name: `${config.name} with ${other.config}'s documents` };
  const [run] = await runConfigs(session, [swapped], { command: 'attribute', borrow, topUp });
  return run as Run;
}
