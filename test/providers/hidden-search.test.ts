import { expect, test } from 'vitest';
import { jsonResponse } from '../../src/domain/http.ts';
import { MODEL_APIS } from '../../src/providers/index.ts';
import { chatReply, loopback } from '../support/loopback.ts';
import { trials } from './trials.ts';
import { post, textResponse } from './wire.ts';

const messages = [{ role: 'user', content: 'Use web_search.' }];
const chat = (more, url = 'https://llm.example/v1/chat/completions') => post(url, { model: 'm', messages, ...more });
const claude = (more) => chat(more, 'https://api.anthropic.com/v1/messages');
const responses = (more) => post('https://api.openai.com/v1/responses', { model: 'm', input: 'x', ...more });
const gemini = (tool) => post('https://llm.example/v1beta/models/m:generateContent', { contents: [], tools: [tool] });
const interaction = (more) =>
  post('https://generativelanguage.googleapis.com/v1beta/interactions', { input: 'x', ...more });
const typed = (type, more) => ({ tools: [{ type, ...more }] });
const apiOf = (request) => MODEL_APIS.find((api) => api.readRequest(request));
const searches = (request) => apiOf(request).readRequest(request).searchesWeb;
const SCHEMA = { type: 'object', properties: { web_search: { type: 'boolean' } } };

test.each(
  Object.entries({
    'AskNews DeepNews': chat({}, 'https://gateway.example/v1/chat/deepnews'),
    'AskNews chat': chat({}, 'https://api.asknews.app/v1/openai/chat/completions'),
    Exa: chat({}, 'https://api.exa.ai/chat/completions'),
    'Exa behind a gateway': chat({ model: 'exa' }),
    "Brave's answers": chat({}, 'https://api.search.brave.com/res/v1/chat/completions'),
    'Jina DeepSearch': chat({ model: 'jina-deepsearch-v1' }),
    "Perplexity's presets": post('https://api.perplexity.ai/v1/responses', { preset: 'pro-search', input: 'x' }),
    "Anthropic's remote MCP": claude({ mcp_servers: [{ type: 'url', url: 'https://mcp.example', name: 'a' }] }),
    "Anthropic's MCP toolset": claude(typed('mcp_toolset')),
    "Anthropic's dated tools": claude(typed('web_fetch_20260318')),
    "OpenAI's remote MCP": responses(typed('mcp', { server_url: 'https://mcp.example' })),
    "OpenAI's dated preview": responses(typed('web_search_preview_2025_03_11')),
    "OpenAI's file search": responses(typed('file_search')),
    'a container with a network': responses(typed('shell', { environment: { network_policy: { type: 'allowlist' } } })),
    'tools added in the input': responses({ input: [{ type: 'additional_tools', ...typed('web_search') }] }),
    "Azure's own data": chat({ data_sources: [{ type: 'azure_search' }] }),
    "Azure's Bing": responses(typed('bing_grounding')),
    "OpenRouter's fallbacks": chat({ models: ['a', 'b:online'] }),
    "OpenRouter's tool": chat(typed('openrouter:web_search')),
    Moonshot: chat(typed('builtin_function', { function: { name: '$web_search' } })),
    Zhipu: chat(typed('web_search', { web_search: { enable: true } })),
    Baidu: chat({ web_search: { enable: true } }),
    Venice: chat({ venice_parameters: { enable_web_search: 'auto' } }),
    Groq: chat({ compound_custom: { tools: { enabled_tools: ['visit_website'] } } }),
    Mistral: chat(typed('web_search_premium')),
    "Gemini's tool through a gateway": chat({ tools: [{ googleSearch: {} }] }),
    "Gemini's MCP": gemini({ mcpServers: [{ name: 'a' }] }),
    "Vertex's Exa": gemini({ exa_ai_search: {} }),
    "Vertex's retrieval": gemini({ retrieval: { vertexAiSearch: {} } }),
    'an interaction with search': interaction({ model: 'm', ...typed('google_search') }),
    'an interaction with an agent': interaction({ agent: 'deep-research-preview-04-2026' }),
    "Bedrock's grounding": chat(
      { toolConfig: { tools: [{ systemTool: { name: 'nova_grounding' } }] } },
      'https://b.example/model/m/converse',
    ),
  }),
)('%s searches', (_, request) => expect(searches(request)).toBe(true));

test.each(
  Object.entries({
    'a function of that name': chat(typed('function', { function: { name: 'web_search', parameters: SCHEMA } })),
    "the same, in Anthropic's shape": claude({
      tools: [{ name: 'web_search', input_schema: SCHEMA, input_examples: [{ web_search: true }] }],
    }),
    "the same, in Gemini's": gemini({ functionDeclarations: [{ name: 'google_search', parameters: SCHEMA }] }),
    'a schema, and metadata': responses({ text: { format: { schema: SCHEMA } }, metadata: { web_search: 'yes' } }),
    'a search among tools': claude(typed('tool_search_tool_bm25_20251119')),
    'a container without a network': responses(
      typed('code_interpreter', { container: { network_policy: { type: 'disabled' } } }),
    ),
    'a beam search': chat({ use_beam_search: true }),
    'switches that are off': chat({
      enable_search: false,
      mcp_servers: [],
      web_search: { enable: false },
      venice_parameters: { enable_web_search: 'off' },
    }),
    'a tool that is off': chat(typed('web_search', { web_search: { enable: false } })),
    'open weights trained for research': chat({ model: 'alibaba/tongyi-deepresearch-30b' }),
    'a model with a like name': chat({ model: 'LGAI-EXAONE/exaone-4' }),
    embeddings: post('https://api.perplexity.ai/v1/embeddings', { model: 'sonar', input: 'x' }),
    'a plain interaction': interaction({ model: 'm' }),
  }),
)('%s is no search', (_, request) => expect(searches(request)).toBe(false));

const url = 'https://news.example/a';
test.each([
  [
    claude(),
    { content: [{ type: 'mcp_tool_use', name: 'find', input: { query: 'rates' } }] },
    [{ query: 'rates', urls: [] }],
  ],
  [responses(), { output: [{ type: 'mcp_call', name: 'find', arguments: '{}' }] }, [{ query: null, urls: [] }]],
  [responses(), { output: [{ type: 'file_search_call', queries: ['rates'] }] }, [{ query: 'rates', urls: [] }]],
  [chat(), { web_search: [{ link: url }] }, [{ query: null, urls: [url] }]],
  [chat(), { choices: [{ message: { context: { citations: [{ url }] } } }] }, [{ query: null, urls: [url] }]],
  [chat(), { usage: { num_sources_used: 3 } }, [{ query: null, urls: [] }]],
  [
    interaction({ model: 'm' }),
    { steps: [{ type: 'google_search_call', arguments: { queries: ['rates'] } }] },
    [{ query: 'rates', urls: [] }],
  ],
  [
    claude(),
    {
      content: [{ type: 'tool_use', input: { search_results: [{ url }] } }],
      usage: { server_tool_use: { web_search_requests: 0 } },
    },
    [],
  ],
  [claude(), { content: [{ type: 'server_tool_use', name: 'tool_search_tool_bm25', input: { query: 'a' } }] }, []],
  [responses(), { output: [], tools: [{ type: 'web_search' }], usage: { num_sources_used: 0 } }, []],
])('a reply shows a search that its request did not (%#)', (request, reply, expected) => {
  expect(apiOf(request).readResponse(jsonResponse(reply)).providerSearches).toEqual(expected);
});

test("Gemini's Interactions API is a model, plain and streamed", () => {
  const api = apiOf(interaction({ model: 'm' }));
  const usage = { total_input_tokens: 10, total_cached_tokens: 4, total_output_tokens: 2, total_thought_tokens: 5 };
  const steps = [
    { type: 'user_input', content: [{ type: 'text', text: 'x' }] },
    { type: 'model_output', content: [{ type: 'text', text: '0.25' }] },
  ];
  const events = [
    ...['0.', '25'].map((text) => ({ event_type: 'step.delta', delta: { type: 'text', text } })),
    { interaction: { model: 'm', usage } },
  ];
  const stream = textResponse(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
  for (const reply of [jsonResponse({ model: 'm', status: 'completed', steps, usage }), stream]) {
    expect(api.readResponse(reply)).toEqual({
      model: 'm',
      text: '0.25',
      usage: { input: 10, cachedInput: 4, output: 7 },
      error: null,
      providerSearches: [],
    });
  }
});

test('a comparison whose model is given a remote MCP server is not trusted', async () => {
  const server = await loopback(({ method }) => (method === 'GET' ? {} : chatReply(0.5)));
  const made = trials(async ({ mcp_servers }) => {
    await fetch(server.origin);
    return fetch(`${server.origin}/v1/messages`, {
      method: 'POST',
      body: JSON.stringify({ model: 'm', messages, mcp_servers }),
    });
  });
  const configs = { plain: {}, remote: { mcp_servers: [{ type: 'url', url: 'https://mcp.example' }] } };
  for (const [name, config] of Object.entries(configs)) await made.record({ [name]: config });
  expect((await made.replay({ plain: {} })).trusted).toBe(true);
  const report = await made.replay(configs);
  expect(report.trusted).toBe(false);
  expect(report.configs[1].reasons.join()).toContain('allowProviderSearch');
});
