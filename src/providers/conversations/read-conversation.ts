import type { Conversation, Message } from '../../domain/conversation.ts';
import { type HttpRequest, type HttpResponse, jsonOf } from '../../domain/http.ts';
import { type Fields, fieldsOf, listOf, textsOf } from '../fields.ts';
import { eventsOf, lastOf } from '../models/model-api.ts';
import { bedrock, binaryEvents } from './bedrock.ts';
import { anthropic, geminiInteractions, openaiResponses } from './block-streams.ts';
import { gemini } from './gemini.ts';
import { ollama, openaiChat, openaiCompletions } from './openai-chat.ts';
import { type ConversationReader, said, spelled } from './reader.ts';
import { scoringModel, vectorsIn } from './scoring-models.ts';

/** By the name of the model API. */
export const CONVERSATION_READERS: Record<string, ConversationReader> = {
  anthropic,
  gemini,
  'gemini-interactions': geminiInteractions,
  'openai-responses': openaiResponses,
  ollama,
  'bedrock-converse': bedrock,
  embeddings: scoringModel,
  reranking: scoringModel,
  moderation: scoringModel,
  'openai-completions': openaiCompletions,
  'openai-chat': openaiChat,
};

/** With it a call is shown as it was sent, all under its settings. */
const UNKNOWN_API: ConversationReader = { fields: [], messages: () => [], reply: () => [] };

const FINISHED = /^(stop|end_turn|stop_sequence|tool_use|tool_calls|function_call|eos)$/i;

function stopReason(event: Fields): string | undefined {
  const { choices, candidates, delta, response } = event;
  const places = [event, delta, listOf(choices)[0], listOf(candidates)[0]].map(fieldsOf);
  const reasons = places.map((at) => at.finish_reason ?? at.finishReason ?? at.stop_reason ?? at.stopReason);
  return textsOf([...reasons, event.done_reason, fieldsOf(fieldsOf(response ?? event).incomplete_details).reason])[0];
}

/** Most APIs name the tool in the call alone. */
function withToolNames(messages: Message[]): Message[] {
  const names = new Map<string | undefined, string | undefined>();
  return messages.map((message) => {
    if (message.type === 'tool-call' && message.id) names.set(message.id, message.name);
    const name = message.name ?? names.get(message.id);
    return name ? { ...message, name } : message;
  });
}

/** A reply in which we find no words is shown as it came, so that nothing is hidden. */
function replyIn(reader: ConversationReader, events: Fields[]): Message[] {
  const read = [...reader.reply(events), ...vectorsIn(events)];
  return read.length > 0 ? withToolNames(read) : said('assistant', events.map(spelled).join('\n'), 'other');
}

/** A model call as a conversation, whatever its API, and whether or not the reply was streamed. */
export function readConversation(api: string, request: HttpRequest, response: HttpResponse): Conversation {
  const reader = CONVERSATION_READERS[api] ?? UNKNOWN_API;
  const { tools, functions, ...body } = fieldsOf(jsonOf(request.body));
  const isBinary = response.headers['content-type']?.includes('amazon.eventstream');
  const events = isBinary ? binaryEvents(response.body) : eventsOf(response.body);
  const stop = lastOf(events, stopReason);
  return {
    settings: Object.fromEntries(Object.entries(body).filter(([name]) => !reader.fields.includes(name))),
    tools: [tools ?? functions ?? []].flat(),
    messages: withToolNames(reader.messages(body)),
    reply: replyIn(reader, events),
    stoppedBy: stop && !FINISHED.test(stop) ? stop : null,
  };
}
