import { createForecaster, tavilySearch } from 'samefacts/forecaster';
import { chatReply, loopback, tavilyReply } from '../support/loopback.ts';

export const QUESTION = { id: 'mill', text: 'Will the mill open by March?', asOf: '2026-01-05T00:00:00Z' };

export const article = (name, published = '2026-01-01T00:00:00Z', text = `Report ${name} on the mill.`) => ({
  ...{ url: `https://news.test/${name}`, title: `Report ${name}`, text, published },
});
export const ARTICLES = ['a', 'b', 'c'].map((name) => article(name));

export const SEARCH = '{"action": "search", "query": "mill opening"}';
export const FORECAST = '{"action": "forecast", "probability": 0.7, "confidence": 0.6, "rationale": "It is built."}';

const ENDINGS = {
  openai: { complete: 'stop', truncated: 'length', refused: 'content_filter' },
  anthropic: { complete: 'end_turn', truncated: 'max_tokens', refused: 'refusal' },
};

/** `text` in the wire format that `request` came in. */
export function modelReply({ url, json: { model } }, text, ending = 'complete') {
  if (url.pathname.endsWith('/messages')) {
    return {
      ...{ id: 'msg_1', type: 'message', role: 'assistant', model, stop_reason: ENDINGS.anthropic[ending] },
      content: text ? [{ type: 'text', text }] : [],
      usage: { input_tokens: 100, output_tokens: 10 },
    };
  }
  const reply = chatReply(text, model);
  reply.choices[0].finish_reason = ENDINGS.openai[ending];
  return reply;
}

/** An Anthropic message with one block of text, as a stream. */
export function streamMessage({ content: [block], stop_reason, ...message }, response) {
  const events = [
    { type: 'message_start', message: { ...message, content: [] } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: block.text } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage: message.usage },
    { type: 'message_stop' },
  ];
  response.setHeader('content-type', 'text/event-stream');
  return response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}

export const failWith = (response, status, message) =>
  response
    .writeHead(status, { 'content-type': 'application/json', 'retry-after': '0', 'retry-after-ms': '1' })
    .end(JSON.stringify({ error: { message } }));

export const endpointsAt = (origin) => ({
  openai: { api: 'openai', baseURL: `${origin}/v1` },
  anthropic: { api: 'anthropic', baseURL: origin },
});

/**
 * The forecaster against two loopback servers. Each plays its script, and then repeats the last line: a model's line is
 * text, `{ text, ending }` or `{ status }`, and a search's is a list of articles or `{ status }`.
 */
export async function scripted(lines, searches = [ARTICLES], options = {}) {
  const lineOf = (script, { requests }) => script[Math.min(requests.length, script.length) - 1];
  const model = await loopback((request, response) => {
    const line = lineOf(lines, model);
    if (line.status) return failWith(response, line.status, line.message ?? 'not now');
    const reply = modelReply(request, line.text ?? line, line.ending);
    return request.json.stream ? streamMessage(reply, response) : reply;
  });
  const search = await loopback(({ json }, response) => {
    const line = lineOf(searches, search);
    return line.status ? failWith(response, line.status, 'not now') : tavilyReply(json.query, line);
  });
  const forecaster = createForecaster({
    search: tavilySearch(search.origin),
    endpoints: endpointsAt(model.origin),
    ...options,
  });
  const config = (own) => ({ model: 'small', prompt: '', params: {}, ...own });
  const panel = {
    members: [{ member: 0, probability: 0.2, rationale: 'No permit yet.' }],
    aggregate: 0.2,
    earlier: [],
  };
  const stage =
    (name) =>
    (own, probability = 0.2) =>
      forecaster.stages[name]({ ...panel, question: QUESTION, config: config(own), repeat: 0, probability });
  return {
    model,
    search,
    /** The last thing that the model was told in its nth call. */
    told: (call) => model.requests.at(call).json.messages.at(-1).content,
    research: (own, question = QUESTION) =>
      forecaster.pipeline({ question, config: config(own), member: 0, repeat: 0 }),
    debate: stage('debate'),
    supervise: stage('supervisor'),
  };
}
