import * as z from 'zod';
import { InputError } from '../domain/errors.ts';
import { only } from './options.ts';

/** Where a model is served. */
export interface Endpoint {
  /** The wire format, and so the SDK. */
  api: 'openai' | 'anthropic';
  /** Absent for the SDK's own default, which `OPENAI_BASE_URL` or `ANTHROPIC_BASE_URL` can move. */
  baseURL?: string;
  /** The environment variable that holds the key; absent where none is needed. */
  keyVariable?: string;
}

export const endpointSchema: z.ZodType<Endpoint> = only({
  api: z.enum(['openai', 'anthropic']),
  baseURL: z.url({ protocol: /^https?$/ }).optional(),
  keyVariable: z
    .string()
    .regex(/^[A-Z_][A-Z\d_]*$/, 'expected the name of an environment variable, such as LAB_API_KEY, not the key')
    .optional(),
});

const BUILT_IN = {
  openai: { api: 'openai', keyVariable: 'OPENAI_API_KEY' },
  anthropic: { api: 'anthropic', keyVariable: 'ANTHROPIC_API_KEY' },
  openrouter: { api: 'openai', baseURL: 'https://openrouter.ai/api/v1', keyVariable: 'OPENROUTER_API_KEY' },
  ollama: { api: 'openai', baseURL: 'http://localhost:11434/v1' },
} satisfies Record<string, Endpoint>;

/** Splits `ollama:llama3.1:8b` into its endpoint and the name that is sent. */
export function locateModel(model: string, own: Record<string, Endpoint>): { endpoint: Endpoint; name: string } {
  if (model === '') throw new InputError('The forecaster needs a model. Add `model` to the configuration.');
  const endpoints = { ...BUILT_IN, ...own };
  for (const [prefix, endpoint] of Object.entries<Endpoint>(endpoints)) {
    if (model.startsWith(`${prefix}:`)) return { endpoint, name: model.slice(prefix.length + 1) };
  }
  // A mistyped `ollama:` must not send a private question to OpenAI.
  if (model.includes(':')) {
    throw new InputError(
      `The model "${model}" starts with no known endpoint. Put one of ${Object.keys(endpoints).join(':, ')}: ` +
        "before the model's name, or add yours to the forecaster's `endpoints`.",
    );
  }
  return { endpoint: model.startsWith('claude-') ? endpoints.anthropic : endpoints.openai, name: model };
}
