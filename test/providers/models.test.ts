import { expect, test } from 'vitest';
import { jsonResponse } from '../../src/domain/http.ts';
import { MODEL_APIS } from '../../src/providers/index.ts';
import { get, post, textResponse } from './wire.ts';

const messages = [{ role: 'user', content: 'Hi' }];
const sse = (events, end = '\n\n') =>
  textResponse(events.map((event) => `event: x\ndata: ${JSON.stringify(event)}${end}`).join(''));
const apiNamed = (name) => MODEL_APIS.find((api) => api.name === name);

function recognise(request) {
  const api = MODEL_APIS.find((each) => each.readRequest(request));
  return api && { api: api.name, ...api.readRequest(request) };
}

test.each([
  [
    '/v1/chat/completions',
    { model: 'm', messages, max_completion_tokens: 9, stream: true },
    { api: 'openai-chat', model: 'm', stream: true, maxOutputTokens: 9 },
  ],
  ['/openai/deployments/prod/chat/completions?api-version=1', { messages }, { api: 'openai-chat', model: 'prod' }],
  ['/gateway/llm', { model: 'm', messages }, { api: 'openai-chat' }],
  ['/v1/completions', { model: 'm', prompt: 'Hi', max_tokens: 9 }, { api: 'openai-completions', maxOutputTokens: 9 }],
  ['/v1/responses', { model: 'm', input: 'Hi', max_output_tokens: 9 }, { api: 'openai-responses', maxOutputTokens: 9 }],
  ['/v1/messages?beta=true', { model: 'm', messages, max_tokens: 9 }, { api: 'anthropic', maxOutputTokens: 9 }],
  [
    '/v1/publishers/anthropic/models/claude@1:streamRawPredict',
    { anthropic_version: 'v', messages },
    { api: 'anthropic', model: 'claude@1' },
  ],
  [
    '/v1beta/models/gemini-2.5-pro:streamGenerateContent?alt=sse',
    { contents: [], generationConfig: { maxOutputTokens: 9 } },
    { api: 'gemini', model: 'gemini-2.5-pro', stream: true, maxOutputTokens: 9 },
  ],
  [
    '/api/chat',
    { model: 'm', messages, options: { num_predict: -1 } },
    { api: 'ollama', stream: true, maxOutputTokens: null },
  ],
  [
    '/model/nova-v1%3A0/converse',
    { messages, inferenceConfig: { maxTokens: 9 } },
    { api: 'bedrock-converse', model: 'nova-v1:0', maxOutputTokens: 9 },
  ],
  ['/openai/deployments/e/embeddings', { input: ['a'] }, { api: 'embeddings', model: 'e' }],
  ['/v2/rerank', { model: 'm', query: 'q', documents: ['a'] }, { api: 'reranking' }],
  ['/v1/moderations', { input: 'a' }, { api: 'moderation' }],
])('%s is a model call on any host', (path, body, call) => {
  expect(recognise(post(`http://127.0.0.1:1${path}`, body))).toMatchObject({ searchesWeb: false, ...call });
});

test('other requests are not model calls', () => {
  expect(recognise(get('https://a.example/v1/chat/completions'))).toBeUndefined();
  expect(recognise(post('https://a.example/v1/messages', { messages }))).toBeUndefined();
  expect(recognise(post('https://a.example/cars', { model: 'T' }))).toBeUndefined();
});

test.each([
  [true, '/chat/completions', { model: 'sonar-pro', messages }],
  [true, '/chat/completions', { model: 'perplexity/sonar', messages }],
  [true, '/chat/completions', { model: 'openai/gpt-5:online', messages }],
  [true, '/chat/completions', { model: 'gpt-4o-mini-search-preview', messages }],
  [true, '/chat/completions', { model: 'm', messages, web_search_options: {} }],
  [true, '/chat/completions', { model: 'm', messages, plugins: [{ id: 'web' }] }],
  [true, '/responses', { model: 'm', input: '', tools: [{ type: 'web_search_preview' }] }],
  [true, '/messages', { model: 'm', messages, tools: [{ type: 'web_fetch_20250910', name: 'web_fetch' }] }],
  [true, '/models/g:generateContent', { tools: [{ google_search: {} }] }],
  [false, '/chat/completions', { model: 'sonar', messages, disable_search: true }],
  [
    false,
    '/chat/completions',
    { model: 'claude-sonnet', messages, tools: [{ type: 'function', function: { name: 'web_search' } }] },
  ],
  [false, '/messages', { model: 'm', messages, tools: [{ name: 'web_search', input_schema: {} }] }],
  [false, '/responses', { model: 'm', input: '', tools: [{ type: 'web_search' }], tool_choice: 'none' }],
])('searches the web: %s for %s %j', (searchesWeb, path, body) => {
  expect(recognise(post(`https://a.example${path}`, body)).searchesWeb).toBe(searchesWeb);
});

const parts = (...list) => [{ content: { parts: list } }];
const usageMetadata = {
  promptTokenCount: 10,
  cachedContentTokenCount: 4,
  candidatesTokenCount: 2,
  thoughtsTokenCount: 3,
};
const GEMINI = [
  { modelVersion: 'm-1', candidates: parts({ text: 'hm', thought: true }, { text: 'Ye' }) },
  { candidates: parts({ text: 's' }), usageMetadata },
];
const CHAT_USAGE = { prompt_tokens: 10, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 4 } };
const RESPONSE = {
  model: 'm-1',
  error: null,
  output: [
    { type: 'reasoning', content: [{ text: 'hm' }] },
    { type: 'message', content: [{ text: 'Yes' }] },
  ],
  usage: { input_tokens: 10, output_tokens: 5, input_tokens_details: { cached_tokens: 4 } },
};
const CLAUDE = {
  model: 'm-1',
  usage: { input_tokens: 5, cache_read_input_tokens: 4, cache_creation_input_tokens: 1, output_tokens: 5 },
};

test.each([
  [
    'openai-chat',
    jsonResponse({
      model: 'm-1',
      choices: [
        { index: 0, message: { content: 'Yes' } },
        { index: 1, message: { content: 'No' } },
      ],
      usage: CHAT_USAGE,
    }),
  ],
  [
    'openai-chat',
    sse(
      [
        { model: 'm-1', choices: [{ delta: { content: 'Ye' } }] },
        { choices: [{ delta: { content: 's' } }] },
        { choices: [], usage: CHAT_USAGE },
      ],
      '\r\n\r\n',
    ),
  ],
  ['openai-completions', jsonResponse({ model: 'm-1', choices: [{ text: 'Yes' }], usage: CHAT_USAGE })],
  ['openai-responses', jsonResponse(RESPONSE)],
  [
    'openai-responses',
    sse([
      { type: 'response.output_text.delta', delta: 'Yes' },
      { type: 'response.completed', response: RESPONSE },
    ]),
  ],
  [
    'anthropic',
    jsonResponse({
      ...CLAUDE,
      content: [
        { type: 'thinking', thinking: 'hm' },
        { type: 'text', text: 'Yes' },
      ],
    }),
  ],
  [
    'anthropic',
    sse([
      { type: 'message_start', message: { ...CLAUDE, usage: { ...CLAUDE.usage, output_tokens: 1 } } },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      ...['Ye', 's'].map((text) => ({ type: 'content_block_delta', index: 0, delta: { text } })),
      { type: 'message_delta', usage: { input_tokens: null, output_tokens: 5 } },
    ]),
  ],
  ['gemini', jsonResponse(GEMINI)],
  ['gemini', sse(GEMINI)],
])('%s gives the text, the model and the usage (%#)', (name, response) => {
  const usage = { input: 10, cachedInput: 4, output: 5 };
  expect(apiNamed(name).readResponse(response)).toEqual({
    model: 'm-1',
    text: 'Yes',
    usage,
    error: null,
    providerSearches: [],
  });
});

test('Ollama, Bedrock and embeddings count their tokens', () => {
  const lines = '{"message":{"content":"Ye"}}\n{"message":{"content":"s"},"prompt_eval_count":10,"eval_count":5}\n';
  const answer = { text: 'Yes', usage: { input: 10, cachedInput: 0, output: 5 } };
  expect(apiNamed('ollama').readResponse(textResponse(lines))).toMatchObject(answer);
  const converse = { output: { message: { content: [{ text: 'Yes' }] } }, usage: { inputTokens: 10, outputTokens: 5 } };
  expect(apiNamed('bedrock-converse').readResponse(jsonResponse(converse))).toMatchObject(answer);
  expect(apiNamed('embeddings').readResponse(jsonResponse({ usage: { total_tokens: 7 } })).usage).toEqual({
    input: 7,
    cachedInput: 0,
    output: 0,
  });
});

test("Gemini's grounding is a search inside the provider", () => {
  const groundingMetadata = { webSearchQueries: ['rates'], groundingChunks: [{ web: { uri: 'https://a.example' } }] };
  expect(
    apiNamed('gemini').readResponse(jsonResponse({ candidates: [{ groundingMetadata }] })).providerSearches,
  ).toEqual([{ query: 'rates', urls: ['https://a.example'] }]);
});

test.each(MODEL_APIS)('$name quotes an error under any status and in mid-stream, and invents no usage', (api) => {
  const failure = { error: { message: 'Overloaded' } };
  expect(api.readResponse(jsonResponse(failure, 529)).error).toBe('HTTP 529: Overloaded');
  expect(api.readResponse(jsonResponse(failure)).error).toBe('Overloaded');
  expect(api.readResponse(sse([{ choices: [] }, failure])).error).toBe('Overloaded');
  expect(api.readResponse(textResponse('<html>'))).toMatchObject({ text: '', usage: null });
});
