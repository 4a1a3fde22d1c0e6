import * as z from 'zod';
import { InputError, messageOf } from '../domain/errors.ts';
import { type HttpRequest, type HttpResponse, jsonOf, jsonResponse } from '../domain/http.ts';
import { isRecord, tryParseJson } from '../domain/json.ts';
import type { Document } from '../domain/provider.ts';
import { functionOf, knownKeys, validate } from '../domain/validate.ts';
import { complaintIn } from '../providers/complaint.ts';
import { fieldsOf, recordsOf, textOf } from '../providers/fields.ts';
import { functionRequest, functionResponse } from '../providers/search/search-function.ts';
import type { FoundDocument, SearchTerms } from '../providers/search-terms.ts';
import { fromTagged, toTagged } from '../providers/tagged-json.ts';
import { usualDocuments, usualTerms } from '../providers/usual-shapes.ts';
import { observeCall } from '../traffic/observe/function-call.ts';
import { currentTrial } from '../traffic/trial-context.ts';

export interface FrozenSearchOptions<Args extends unknown[], Result> {
  /** Tells this function from any other in the recording. */
  name: string;
  /** What a call asks for. By default: `(query, count)`, `(query, { k })` or `({ query, limit })`. */
  search?(...args: Args): SearchTerms;
  /** The documents in a result. By default it is a list of texts, or of objects with a text and a `url` or `id`. */
  documents?(result: Result): FoundDocument[];
  /** The result that holds these documents. By default: a list of the objects that were recorded for them. */
  reply?(documents: Document[]): Result;
}

const optionsSchema = knownKeys({
  name: z.string().regex(/[^.\s]/, 'give the function a name'),
  search: functionOf().optional(),
  documents: functionOf().optional(),
  reply: functionOf().optional(),
});

/**
 * Makes a search that is not HTTP (a vector store, an MCP tool) part of the evidence: recorded, replayed, and answered
 * from the pool when the query is new. Outside a trial it only calls `search`.
 *
 * @example
 * const search = frozenSearch((query: string, k: number) => store.similaritySearch(query, k), { name: 'filings' });
 */
export function frozenSearch<Args extends unknown[], Result>(
  search: (...args: Args) => Result | Promise<Result>,
  options: FrozenSearchOptions<Args, Result>,
): (...args: Args) => Promise<Result> {
  validate(functionOf('give the search function first, then { name }'), search, 'frozenSearch');
  const { name } = validate(optionsSchema, options, 'frozenSearch');
  const fault = (text: string): InputError => new InputError(`frozenSearch "${name}": ${text}`);

  function requestOf(args: Args): HttpRequest {
    const terms = options.search?.(...args) ?? usualTerms(args);
    if (typeof terms.query !== 'string') throw fault('no query in the arguments. Give `search`, returning { query }.');
    return functionRequest(name, terms as SearchTerms, toTagged(args));
  }

  function responseOf(result: Result): HttpResponse {
    if (!Array.isArray(result) && !(options.documents && options.reply))
      throw fault('the function did not return a list. Add `documents` and `reply`, to read and write its result.');
    const found = options.documents?.(result) ?? usualDocuments(result as unknown[], name);
    if (!found.every(({ url, text }) => url && typeof url === 'string' && typeof text === 'string'))
      throw fault('a result has no text or no url. Give `documents`, returning { url, text } for each.');
    return functionResponse(toTagged(result), found as FoundDocument[]);
  }

  function resultOf(body: Record<string, unknown>): Result {
    if ('returned' in body) return fromTagged(body.returned) as Result;
    const served = recordsOf(body.documents);
    if (options.reply)
      return options.reply(served.map(({ result: _, ...document }) => document as unknown as Document));
    return served.map(({ result, ...document }) => (result === undefined ? document : fromTagged(result))) as Result;
  }

  return async (...args) => {
    const trial = currentTrial();
    if (!trial) return observeCall(() => search(...args), { request: () => requestOf(args), response: responseOf });
    // A wrong set-up stops the command, even when the pipeline catches the error.
    const orStop = <Value>(work: () => Value): Value => {
      try {
        return work();
      } catch (error) {
        const named = error instanceof InputError ? error : fault(messageOf(error));
        trial.stop(named);
        throw named;
      }
    };
    const request = orStop(() => requestOf(args));
    const call = (given: Args): Promise<HttpResponse> =>
      (async () => search(...given))().then(
        (result) => {
          // An MCP tool reports a failure in its result.
          if (!isRecord(result) || result.isError !== true) return orStop(() => responseOf(result));
          return jsonResponse({ error: recordsOf(result.content)[0]?.text ?? 'the tool failed' }, 500);
        },
        (thrown) => jsonResponse({ error: messageOf(thrown) }, 500),
      );
    const reply = await trial.respond(request, {
      live: () => call(args),
      resend: ({ body }) => call(fromTagged(fieldsOf(jsonOf(body)).arguments) as Args),
    });
    const body = fieldsOf(tryParseJson(await new Response(reply.body).text()));
    if (reply.status !== 200) throw new Error(textOf(fieldsOf(body.error).message ?? body.error) ?? complaintIn(body));
    return orStop(() => resultOf(body));
  };
}
