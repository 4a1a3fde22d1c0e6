import type { Exchange } from '../../domain/exchange.ts';
import { jsonOf } from '../../domain/http.ts';
import { type Fields, fieldsOf } from '../../providers/fields.ts';
import { mcp, toolOf } from '../../providers/mcp/mcp.ts';
import type { QuestionTraffic } from '../gateway/question-traffic.ts';

/**
 * A recorded call of a search tool, to show the shape of its results. The question's own fullest is best; another
 * question's will do, since nothing that it says is used.
 */
export function toolExample(
  question: QuestionTraffic,
  url: string,
  tool: string,
): { query: string; result: Fields } | undefined {
  const { exchanges, documents } = question.recording;
  const { pathname } = new URL(question.inspector.secrets.scrubber.text(url));
  const sizeOf = ({ id }: Exchange): number => documents.entriesOf(id).length;
  const isCall = (exchange: Exchange): boolean =>
    exchange.provider === mcp.name &&
    exchange.failure === null &&
    new URL(exchange.url).pathname === pathname &&
    toolOf(jsonOf(exchanges.request(exchange).body)) === tool;

  const own = question.lookups().filter(isCall);
  let [example] = own.sort((a, b) => sizeOf(b) - sizeOf(a) || (a.key < b.key ? -1 : 1));
  if (!example || sizeOf(example) === 0) {
    for (const other of exchanges.all()) {
      if (!isCall(other)) continue;
      example = other;
      if (sizeOf(other) > 0) break;
    }
  }
  if (!example) return undefined;
  return { query: example.query ?? '', result: fieldsOf(fieldsOf(jsonOf(exchanges.response(example).body)).result) };
}
