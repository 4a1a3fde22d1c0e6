import type { Exchange } from '../../domain/exchange.ts';
import type { Problem } from '../../domain/trial.ts';
import type { InspectedRequest } from '../../evidence/request-role.ts';
import { nameOfRequest } from './explain-miss.ts';

/** What an answer shows to be wrong, although it was given. */
export function problemsOfAnswer(
  seen: InspectedRequest,
  { unreadable, model }: Pick<Exchange, 'unreadable' | 'model'>,
): Problem[] {
  const problems: Problem[] = [];
  if (unreadable) {
    const message = `The reply to ${nameOfRequest(seen)} adds nothing to the pool: ${unreadable}`;
    problems.push({ kind: 'unreadable', message });
  }
  if (seen.kind === 'model' && (seen.call.searchesWeb || model?.providerSearches.length)) {
    const message = `The provider of ${seen.call.model ?? 'its model'} searches the live web itself, which cannot be frozen. Search from the pipeline instead, or set \`allowProviderSearch: true\`.`;
    problems.push({ kind: 'provider-search', message });
  }
  return problems;
}
