import * as z from 'zod';
import { InputError } from '../domain/errors.ts';
import type { Document } from '../domain/provider.ts';
import type { VisibleQuestion } from '../domain/question.ts';
import { RefusedError } from '../guards/wrap-tool.ts';
import { readPublished } from '../providers/dates.ts';
import { guardTool } from '../traffic/guard-tool.ts';
import { isConsistent } from './gates.ts';
import { untrusted } from './prompts.ts';
import type { Settings } from './settings.ts';
import type { Tools } from './tools.ts';

export interface SearchTool {
  /** Every document that the model has been shown. */
  documents: Document[];
  /** Searches, and returns what to tell the model. A search that is refused is reported; one that fails throws. */
  run(query: string): Promise<string>;
  summary(): { queries: string[]; withheld: number };
}

/** Tavily's own ceiling. */
const LONGEST_QUERY = 400;

const resultsSchema = z.array(
  z.object({ url: z.string(), text: z.string(), title: z.string().nullish(), published: z.string().nullish() }),
);

function readResults(results: unknown): Document[] {
  const { data, error } = resultsSchema.safeParse(results);
  if (!data) {
    const wanted = 'must return a list of { url, text, title?, published? }';
    throw new InputError(`The forecaster's search function ${wanted}.\n${z.prettifyError(error)}`);
  }
  // "4 days ago" counts from a day that a replay does not know. Against an invalid date it reads as undated.
  const unknownDay = new Date(Number.NaN);
  return data.map(({ url, title, text, published }) => ({
    url,
    title: title ?? null,
    published: readPublished(published, unknownDay),
    text,
  }));
}

/** One trial's search, checked by the run's guards, for at most `limit` different queries. */
export function openSearchTool(tools: Tools, { asOf }: VisibleQuestion, settings: Settings, limit: number): SearchTool {
  const search = guardTool('search', ({ query }: { query: string }) =>
    tools.search({ query, count: settings.results, asOf, options: settings.search }),
  );
  const documents: Document[] = [];
  const queries: string[] = [];
  let withheld = 0;

  async function find(query: string): Promise<object> {
    if (query === '' || query.length > LONGEST_QUERY)
      return { refused: `A query has 1 to ${LONGEST_QUERY} characters.` };
    if (queries.includes(query)) return { refused: 'You have run this query already.' };
    if (queries.length >= limit) return { refused: 'You have no searches left.' };
    queries.push(query);
    let found: Document[];
    try {
      found = readResults(await search({ query })).slice(0, settings.results);
    } catch (error) {
      // The reason stays in the run's log of decisions: it is written for the user, and would change the request.
      if (error instanceof RefusedError) return { refused: 'This search is not allowed.' };
      throw error;
    }
    const shown = found.filter((document) => isConsistent(document, asOf, settings));
    withheld += found.length - shown.length;
    documents.push(...shown);
    return {
      results: shown.map((document) => ({ ...document, text: document.text.slice(0, settings.documentLength) })),
    };
  }

  return {
    documents,
    run: async (query) => `Search:\n${untrusted({ query, ...(await find(query.trim())) })}`,
    summary: () => ({ queries, withheld }),
  };
}
