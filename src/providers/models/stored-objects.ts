import { type HttpResponse, jsonResponse, type ParsedRequest } from '../../domain/http.ts';
import { tryParseJson } from '../../domain/json.ts';
import type { ModelAnswer, ModelApi, ModelCall, Usage } from '../../domain/provider.ts';
import { failureOf, quote } from '../complaint.ts';
import { type Fields, fieldsOf, recordsOf, spellingOf, textOf } from '../fields.ts';
import { anthropic } from './anthropic.ts';
import { geminiInteractions } from './gemini-interactions.ts';
import { eventsOf } from './model-api.ts';
import { openaiChat } from './openai-chat.ts';
import { openaiResponses } from './openai-responses.ts';
import { searchesWeb } from './provider-search.ts';

export const STORED_OBJECTS = 'stored-objects';

/** The objects that hold a model's work, and the API that reads each. */
const READERS = new Map<string, ModelApi>([
  ['thread.run', openaiChat],
  ['chat.completion', openaiChat],
  ['response', openaiResponses],
  ['message', anthropic],
  ['interaction', geminiInteractions],
]);

/** A batch's results wrap each reply, as a stream's events do. */
function objectIn(event: Fields): Fields {
  return fieldsOf(
    fieldsOf(event.response).body ?? fieldsOf(event.result).message ?? event.response ?? event.interaction ?? event,
  );
}

/** The model calls that a request holds: its own, or a batch's, inline or in an uploaded file. */
function callsIn({ json, body }: ParsedRequest): Fields[] {
  if (json !== undefined)
    return [fieldsOf(json), ...recordsOf(fieldsOf(json).requests).map(({ params }) => fieldsOf(params))];
  const lines = body.includes('"custom_id"') ? body.toString().split('\n') : [];
  return recordsOf(lines.filter((line) => line.startsWith('{')).map(tryParseJson)).map((line) => fieldsOf(line.body));
}

function sum(usages: Usage[]): Usage | null {
  const total = (name: keyof Usage): number => usages.reduce((all, usage) => all + usage[name], 0);
  return usages.length > 0
    ? { input: total('input'), cachedInput: total('cachedInput'), output: total('output') }
    : null;
}

/** Reads one trial's calls to threads, files, batches and background responses. A polled result is counted once. */
export class StoredObjects implements ModelApi {
  readonly name = STORED_OBJECTS;
  readonly #counted = new Set<unknown>();
  /** A run or a batch names no model: the assistant or the file before it did. */
  #model: string | null = null;

  readRequest(request: ParsedRequest): ModelCall {
    const calls = callsIn(request);
    this.#model = calls.map(({ model }) => textOf(model)).findLast(Boolean) ?? this.#model;
    const startsModel =
      request.method === 'POST' &&
      /\/(runs|submit_tool_outputs|batches|responses|interactions)\/?$/.test(request.url.pathname);
    return {
      model: this.#model,
      stream: calls[0]?.stream === true,
      maxOutputTokens: startsModel ? null : 0,
      searchesWeb: calls.some((call) => searchesWeb(call, request.url)),
    };
  }

  readResponse(response: HttpResponse): ModelAnswer {
    const events = eventsOf(response.body);
    const latest = new Map(events.map(objectIn).map((object) => [object.id, object]));
    const answers = [...latest.values()].flatMap((object) => {
      const reader = this.#counted.has(object.id) ? undefined : READERS.get(spellingOf(object.object ?? object.type));
      const answer = reader?.readResponse(jsonResponse(object));
      if (!answer?.usage) return [];
      this.#counted.add(object.id);
      return [answer];
    });
    const failed = [...latest.values()].find(({ status }) => status === 'failed' || status === 'expired');
    const why = textOf(fieldsOf(failed?.last_error ?? failed?.error).message);
    return {
      model: answers[0]?.model ?? null,
      text: '',
      usage: sum(answers.flatMap(({ usage }) => usage ?? [])),
      providerSearches: answers.flatMap(({ providerSearches }) => providerSearches),
      error:
        failureOf(response, events[0]) ?? (failed ? quote(why ?? `${spellingOf(failed.id)} ${failed.status}`) : null),
    };
  }
}
