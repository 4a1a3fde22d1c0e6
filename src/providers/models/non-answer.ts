import { type HttpResponse, jsonOf } from '../../domain/http.ts';
import { type Fields, recordsOf, spellingOf, textOf } from '../fields.ts';

/** In every API's replies and streams, what the model produced lies under these. */
const PARTS =
  'choices candidates delta message content content_block output response item parts promptFeedback interaction steps outputs'.split(
    ' ',
  );
/** A reply with one of these was meant to hold an answer, as a count of tokens or an embedding is not. */
const GENERATED = ['choices', 'candidates', 'output', 'stop_reason', 'done', 'modelVersion'];
const TEXTS = ['content', 'text', 'response', 'delta', 'refusal'];
const PAYLOADS =
  'tool_calls function_call functionCall toolUse audio images image inlineData fileData executableCode logprobs blockReason'.split(
    ' ',
  );
const PAYLOAD_TYPE = /(_call|_use|_result|_request|refusal|image|audio|compaction)$/;
const STOPS = ['finish_reason', 'finishReason', 'stop_reason', 'stopReason', 'done_reason'];
/** The model had its turn and gave no reason for silence. A limit, a filter or a stop sequence is a reason. */
const UNEXPLAINED = /^(|stop|end_turn|completed|in_progress|tool_calls|tool_use|error|other|malformed_function_call)$/i;
const LAST_EVENT = /^(message_stop|response\.(completed|incomplete|done)|interaction\.completed?)$/;
const MOST_LEVELS = 8;

export const EMPTY_ANSWER = 'the model gave an empty answer';

function partsOf(record: Fields, level = 0): Fields[] {
  if (level > MOST_LEVELS || record.thought === true || /reasoning|thinking/.test(spellingOf(record.type))) return [];
  const inner = PARTS.flatMap((name) => (record[name] ? recordsOf([record[name]].flat()) : []));
  return [record, ...inner.flatMap((part) => partsOf(part, level + 1))];
}

const stopOf = (part: Fields): string => [...STOPS, 'status'].map((name) => textOf(part[name])).find(Boolean) ?? '';

function saysSomething(part: Fields): boolean {
  return (
    TEXTS.some((name) => textOf(part[name])?.trim()) ||
    PAYLOADS.some((name) => [part[name] ?? []].flat().length > 0) ||
    PAYLOAD_TYPE.test(spellingOf(part.type)) ||
    part.background === true ||
    !UNEXPLAINED.test(stopOf(part))
  );
}

function endsStream(part: Fields): boolean {
  return part.done === true || LAST_EVENT.test(spellingOf(part.type)) || STOPS.some((name) => part[name]);
}

/** An API that we do not know may answer in plain text or in binary, but not in these ways. */
function whyNoEvents({ headers, body }: HttpResponse): string | null {
  const type = headers['content-type'] ?? '';
  if (
    body
      .toString('latin1')
      .replace(/^(:.*|data: ?\[DONE\])/gm, '')
      .trim() === ''
  )
    return 'the reply is empty';
  if (/html/.test(type) && /^\s*</.test(body.toString('latin1', 0, 64))) return 'the reply is a web page';
  return /^application\/json/.test(type) && jsonOf(body) === undefined ? 'the reply is not whole JSON' : null;
}

/** Why a model's reply under status 200 is no answer, and so must be asked for again. */
export function whyNoAnswer(events: Fields[], text: string, response: HttpResponse): string | null {
  if (events.length === 0) return response.status === 200 ? whyNoEvents(response) : null;
  const isStream = jsonOf(response.body) === undefined;
  if (!isStream && text.trim() !== '') return null;
  const parts = events.flatMap((event) => partsOf(event));
  if (parts.every((part) => Object.keys(part).length === 0)) return 'the reply is empty';
  if (!parts.some((part) => part.type === 'message' || GENERATED.some((name) => name in part))) return null;
  const { usage, usageMetadata } = events.at(-1) ?? {};
  const isWhole = !isStream || usage || usageMetadata || response.body.includes('[DONE]') || parts.some(endsStream);
  if (!isWhole) return 'the stream ended before the answer did';
  return parts.some(saysSomething) ? null : EMPTY_ANSWER;
}
