import type { Message } from '../../domain/conversation.ts';
import { isRecord, tryParseJson } from '../../domain/json.ts';
import { type Fields, fieldsOf, recordsOf } from '../fields.ts';
import { type ConversationReader, joined, said, spelled, toolCall, toolResult } from './reader.ts';
import { roleOf } from './typed-content.ts';

/** A frame is its length, its headers' length and a checksum; then the headers, the payload and another checksum. */
const FRAME = { prelude: 12, checksum: 4 };

/** The events in AWS's binary stream. A model's own events, as `invoke` passes them on, are wrapped in base64. */
export function binaryEvents(body: Buffer): Fields[] {
  const events: unknown[] = [];
  for (let start = 0; start + FRAME.prelude <= body.length; ) {
    const end = start + body.readUInt32BE(start);
    if (end <= start || end > body.length) break;
    const from = start + FRAME.prelude + body.readUInt32BE(start + 4);
    const event = tryParseJson(body.subarray(from, end - FRAME.checksum).toString());
    const { bytes } = fieldsOf(event);
    events.push(typeof bytes === 'string' ? tryParseJson(Buffer.from(bytes, 'base64').toString()) : event);
    start = end;
  }
  return recordsOf(events);
}

function fromBlock(role: string, block: Fields): Message[] {
  const { toolUse: call, toolResult: result, reasoningContent: reasoning } = block;
  if (isRecord(call)) return [toolCall(call.name, call.input, call.toolUseId)];
  if (isRecord(result)) return [toolResult(undefined, fromBlocks('tool', result.content), result.toolUseId)];
  if (isRecord(reasoning)) return said(role, fieldsOf(reasoning.reasoningText ?? reasoning).text, 'thinking');
  if ('cachePoint' in block) return [];
  return 'text' in block || 'json' in block ? said(role, block.text ?? block.json) : said(role, block, 'other');
}

function fromBlocks(role: string, blocks: unknown): Message[] {
  return recordsOf(blocks).flatMap((block) => fromBlock(role, block));
}

function streamed(events: Fields[]): Message[] {
  const pieces: Message[] = [];
  for (const { start, delta } of events) {
    const [call, last] = [fieldsOf(delta).toolUse, pieces.at(-1)];
    if (isRecord(call) && last) last.text += spelled(call.input);
    else pieces.push(...fromBlocks('assistant', [start, delta]));
  }
  return joined(pieces);
}

export const bedrock: ConversationReader = {
  fields: ['system', 'messages'],
  messages: ({ system, messages }) => [
    ...fromBlocks('system', system),
    ...recordsOf(messages).flatMap(({ role, content }) => fromBlocks(roleOf(role), content)),
  ],
  reply: (events) => [
    ...fromBlocks('assistant', fieldsOf(fieldsOf(events[0]?.output).message).content),
    ...streamed(events),
  ],
};
