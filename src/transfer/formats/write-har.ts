import { isUtf8 } from 'node:buffer';
import { STATUS_CODES } from 'node:http';
import type { HeaderMap } from '../../domain/http.ts';
import type { ExportedExchange } from './format.ts';

function pairsOf(headers: HeaderMap): { name: string; value: string }[] {
  return Object.entries(headers).flatMap(([name, values]) => values.split('\n').map((value) => ({ name, value })));
}

/** HAR's `text` is decoded text, so a body in any other character set goes as base64. */
function contentOf(headers: HeaderMap, body: Buffer, mark: string): object {
  const mimeType = headers['content-type'] ?? '';
  const isText = isUtf8(body) && !/charset=(?!"?utf-?8)/i.test(mimeType);
  return isText ? { mimeType, text: body.toString() } : { mimeType, text: body.toString('base64'), [mark]: 'base64' };
}

function entryOf({ question, provider, capturedAt, durationMs, stated, request, response }: ExportedExchange): object {
  const shared = { httpVersion: 'HTTP/1.1', cookies: [], headersSize: -1 };
  return {
    _question: question,
    _provider: provider,
    _samefacts: stated,
    startedDateTime: capturedAt,
    time: durationMs,
    request: {
      method: request.method,
      url: request.url,
      ...shared,
      headers: pairsOf(request.headers),
      queryString: [...new URL(request.url).searchParams].map(([name, value]) => ({ name, value })),
      postData: request.body.length > 0 ? contentOf(request.headers, request.body, '_encoding') : undefined,
      bodySize: request.body.length,
    },
    response: {
      status: response.status,
      statusText: STATUS_CODES[response.status] ?? '',
      ...shared,
      headers: pairsOf(response.headers),
      content: { size: response.body.length, ...contentOf(response.headers, response.body, 'encoding') },
      redirectURL: response.headers.location ?? '',
      bodySize: response.body.length,
      // As Chrome marks a request that did not finish.
      _error: stated?.failure?.cause === 'error' ? undefined : stated?.failure?.message,
    },
    cache: {},
    timings: { send: 0, wait: durationMs, receive: 0 },
  };
}

/** HAR 1.2, an entry at a time. */
export function* writeHar(exchanges: Iterable<ExportedExchange>, version: string): Generator<string> {
  yield `{"log":{"version":"1.2","creator":${JSON.stringify({ name: 'samefacts', version })},"entries":[`;
  let joint = '\n';
  for (const exchange of exchanges) {
    yield joint + JSON.stringify(entryOf(exchange));
    joint = ',\n';
  }
  yield '\n]}}\n';
}
