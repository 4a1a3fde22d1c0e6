import { sha256 } from '../../domain/hash.ts';
import { jsonResponse } from '../../domain/http.ts';
import type { ImportedExchange, TrafficFormat } from '../formats/format.ts';
import { isTrace, questionIdOf, readTrace, searchesOf, type TraceSearch } from './trace.ts';
import { forecastOf } from './trace-forecast.ts';

/** A trace keeps what Tavily returned, without the HTTP around it. */
function asExchange({ query, results }: TraceSearch): Pick<ImportedExchange, 'request' | 'response'> {
  return {
    request: {
      method: 'POST',
      url: 'https://api.tavily.com/search',
      headers: { 'content-type': 'application/json' },
      body: Buffer.from(JSON.stringify({ query })),
    },
    response: jsonResponse({
      query,
      images: [],
      results: results.map(({ url, title = '', snippet = '', published, score }) => ({
        // The pool knows a document by its URL, so one without is named after its text.
        url: url ?? `urn:sha256:${sha256(`${title}\n${snippet}`)}`,
        title,
        content: snippet,
        published_date: published,
        score,
      })),
    }),
  };
}

/** The searches of a trace, one exchange each, in the order of `searchesOf`. */
export const traceFormat: TrafficFormat = {
  name: 'forecast trace',
  recognises: isTrace,
  read(data, place) {
    const trace = readTrace(data, place);
    // A trace with no forecast is refused now, before the recording is opened.
    forecastOf(trace, place);
    const origin = { question: questionIdOf(trace), capturedAt: trace.created_at };
    return searchesOf(trace).map((search) => ({ ...asExchange(search), ...origin }));
  },
};
