import { InputError } from '../domain/errors.ts';
import type { Chat, ChatRequest } from './conversation.ts';
import { type Endpoint, locateModel } from './endpoints.ts';
import { keyAdvice, keyFrom } from './keys.ts';
import type { ModelReply } from './read-reply.ts';

/** Anthropic demands a limit. */
const ANTHROPIC_MAX_TOKENS = 4096;

async function loadSdk<Sdk>(name: string, load: () => Promise<Sdk>): Promise<Sdk> {
  try {
    return await load();
  } catch (cause) {
    if (!String((cause as NodeJS.ErrnoException).code).endsWith('MODULE_NOT_FOUND')) throw cause;
    throw new InputError(
      `The forecaster needs the package "${name}" for this model. Where samefacts is installed, run: npm install ${name}`,
      {
        cause,
      },
    );
  }
}

async function askOpenAi(endpoint: Endpoint, { model, system, messages, settings }: ChatRequest): Promise<ModelReply> {
  const { OpenAI } = await loadSdk('openai', () => import('openai'));
  // The SDK would send the OpenAI account's ids from the environment to any other server too.
  const account = endpoint.keyVariable === 'OPENAI_API_KEY' ? {} : { organization: null, project: null };
  const client = new OpenAI({ baseURL: endpoint.baseURL, apiKey: keyFrom(endpoint.keyVariable), ...account });
  const completion = await client.chat.completions.create({
    model,
    messages: [{ role: 'system', content: system }, ...messages],
    temperature: settings.temperature,
    // OpenAI's reasoning models reject the older name, which is the only one that many other servers know.
    [endpoint.baseURL ? 'max_tokens' : 'max_completion_tokens']: settings.maxTokens,
    ...settings.request,
  });
  const choice = completion.choices?.[0];
  // OpenRouter reports some failures under status 200.
  if (!choice?.message) throw new Error(`no message in ${JSON.stringify(completion)?.slice(0, 300)}`);
  const { content, refusal } = choice.message;
  if (refusal || choice.finish_reason === 'content_filter') return { text: refusal ?? '', ending: 'refused' };
  return { text: content ?? '', ending: choice.finish_reason === 'length' ? 'truncated' : 'complete' };
}

async function askAnthropic(
  endpoint: Endpoint,
  { model, system, messages, settings }: ChatRequest,
): Promise<ModelReply> {
  const { Anthropic } = await loadSdk('@anthropic-ai/sdk', () => import('@anthropic-ai/sdk'));
  const client = new Anthropic({ baseURL: endpoint.baseURL, apiKey: keyFrom(endpoint.keyVariable) });
  const request = {
    model,
    system,
    messages,
    max_tokens: settings.maxTokens ?? ANTHROPIC_MAX_TOKENS,
    ...(settings.temperature !== undefined && { temperature: settings.temperature }),
    ...settings.request,
  };
  // The SDK knows how many tokens each model may be asked for without a stream, and refuses more before it sends.
  const whole = async () => client.messages.create(request);
  const { content, stop_reason } = await whole().catch((error: unknown) => {
    if (!(error instanceof Error && error.message.startsWith('Streaming is required'))) throw error;
    return client.messages.stream(request).finalMessage();
  });
  const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('');
  if (stop_reason === 'refusal') return { text, ending: 'refused' };
  const cutOff = stop_reason === 'max_tokens' || stop_reason === 'model_context_window_exceeded';
  return { text, ending: cutOff ? 'truncated' : 'complete' };
}

/** Asks each model through its endpoint's official SDK, which tries a 429 or a 5xx twice more. */
export function sdkChat(endpoints: Record<string, Endpoint>): Chat {
  return async (request) => {
    const { endpoint, name } = locateModel(request.model, endpoints);
    try {
      return await (endpoint.api === 'anthropic' ? askAnthropic : askOpenAi)(endpoint, { ...request, model: name });
    } catch (cause) {
      if (cause instanceof InputError || !(cause instanceof Error)) throw cause;
      const status = 'status' in cause && cause.status;
      // Leaving it out unasked would run another configuration than the one named.
      if (status === 400 && request.settings.temperature !== undefined && /temperature/i.test(cause.message)) {
        const fix = 'Take `temperature` out of the params of the configurations that use it.';
        throw new InputError(`${request.model} does not take this temperature: ${cause.message}. ${fix}`, { cause });
      }
      const advice = keyAdvice(status, endpoint.keyVariable);
      throw new Error(`${request.model} failed: ${cause.message}${advice}`, { cause });
    }
  };
}
