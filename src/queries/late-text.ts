import type { LateText } from '../analysis/audits/audit.ts';
import type { DocumentEntry, Exchange } from '../domain/exchange.ts';
import { jsonOf, parseRequest } from '../domain/http.ts';
import type { Question } from '../domain/question.ts';
import type { Run } from '../domain/run.ts';
import { HOUR } from '../domain/time.ts';
import type { LoggedRequest } from '../domain/trial.ts';
import { splitLateText } from '../evidence/dated-text.ts';
import { isOnHost } from '../evidence/hosts.ts';
import { isAfterAsOf, startOf } from '../evidence/leakage.ts';
import { SEARCH_APIS } from '../providers/index.ts';
import { mcp } from '../providers/mcp/mcp.ts';
import type { Recording } from '../store/recording.ts';

const SEARCH_HOSTS = SEARCH_APIS.flatMap(({ hosts }) => hosts);

interface Found extends DocumentEntry {
  published: string;
  /** The ranks of the listed documents that bring it along into an answer from the pool. */
  carriers: number[];
}

function foundIn(recording: Recording, exchange: Exchange, asOf: string): Found[] {
  const response = recording.exchanges.response(exchange);
  const entries = recording.documents.entriesOf(exchange.id);
  const builtIn = SEARCH_APIS.find(({ name }) => name === exchange.provider);
  const json = jsonOf(response.body);
  // An MCP tool's JSON is text inside the reply's own.
  const reader = exchange.provider === mcp.name ? mcp : json === undefined ? builtIn : undefined;
  const data = reader?.readMarkup?.(response, parseRequest(recording.exchanges.request(exchange))) ?? json;
  const parts = splitLateText(data, new Date(exchange.capturedAt), asOf).late;
  return parts.flatMap(({ url, title, published, within }, at): Found[] => {
    const listed = entries.find((entry) => entry.url === url || (url === undefined && title && entry.title === title));
    if (listed && isAfterAsOf(listed.published, asOf)) return [];
    // The user's own code may have made a document's address up, and then only its date tells that it is this part.
    if (!listed && !builtIn && entries.some((entry) => entry.published === published)) return [];
    const carriers = entries.filter((entry) => entry === listed || within.includes(entry.url)).map(({ rank }) => rank);
    const address = listed?.url ?? url ?? `${exchange.url}#part-${exchange.id}-${at + 1}`;
    return [{ exchange: exchange.id, rank: -1, url: address, title, published, carriers }];
  });
}

function wasGiven({ exchange, documents }: LoggedRequest, part: Found): boolean {
  if (documents === null) return exchange === part.exchange;
  return documents.some(([from, rank]) => from === part.exchange && part.carriers.includes(rank));
}

/** The text dated after `asOf` that a question's search replies hold outside their lists of documents, and who read it. */
export function lateTextOf(
  recording: Recording,
  runs: Run[],
  { id, asOf }: Question,
  evidence: Exchange[],
): LateText[] {
  if (asOf === undefined) return [];
  const origins = new Set(evidence.flatMap(({ kind, url }) => (kind === 'http' ? [] : new URL(url).origin)));
  const isSearch = (url: URL): boolean => origins.has(url.origin) || SEARCH_HOSTS.some((host) => isOnHost(url, host));
  // A reply captured at `asOf`, as in a live forecast, holds nothing later and need not be read.
  const suspects = evidence.filter(
    ({ capturedAt, url }) => Math.abs(startOf(capturedAt) - startOf(asOf)) > HOUR && isSearch(new URL(url)),
  );
  const found = suspects.flatMap((exchange) => foundIn(recording, exchange, asOf));
  if (found.length === 0) return [];
  const recorded = new Set(evidence.filter(({ sample }) => sample === '').map((exchange) => exchange.id));
  const requests = runs.map(({ study, trials }) => {
    const withholds = study.leakage === 'drop' && study.format !== undefined;
    return withholds
      ? []
      : trials.filter(({ question }) => question === id).flatMap((trial) => recording.trials.requests(trial.id));
  });
  // A top-up's reply that was served in part had its late text withheld.
  const read = (request: LoggedRequest, part: Found): boolean =>
    wasGiven(request, part) && (request.documents === null || recorded.has(part.exchange));
  return found.map((part) => ({
    entry: part,
    readBy: requests.map((made) => made.some((request) => read(request, part))),
  }));
}
