import type { ModelAnswer, ModelApi } from '../../domain/provider.ts';
import { amountOf, type Fields, fieldsOf, recordsOf, textOf, textsOf } from '../fields.ts';
import { lastOf, modelApi, usageOf } from './model-api.ts';
import { searchesWeb } from './provider-search.ts';

/** The first version of the API listed content under `outputs`. */
function contentOf({ steps, outputs }: Fields): Fields[] {
  const said = recordsOf(steps).filter(({ type }) => type === 'model_output');
  return [...said.flatMap(({ content }) => recordsOf(content)), ...recordsOf(outputs)];
}

function answer(events: Fields[]): Partial<ModelAnswer> {
  const interaction = fieldsOf(lastOf(events, (event) => event.interaction) ?? events[0]);
  const whole = contentOf(interaction);
  const parts = whole.length > 0 ? whole : events.map(({ delta }) => fieldsOf(delta));
  const usage = fieldsOf(interaction.usage);
  const sum = (...names: string[]): number => names.reduce((total, name) => total + (amountOf(usage[name]) ?? 0), 0);
  const input = sum('total_input_tokens', 'total_tool_use_tokens');
  const output = sum('total_output_tokens', 'total_thought_tokens');
  return {
    model: textOf(interaction.model ?? interaction.agent) ?? null,
    text: textsOf(parts.map(({ type, text }) => type === 'text' && text)).join(''),
    usage: input + output > 0 ? usageOf(input, output, usage.total_cached_tokens) : null,
    error: interaction.status === 'failed' && !interaction.errors ? 'the interaction failed' : null,
  };
}

export const geminiInteractions: ModelApi = modelApi({
  name: 'gemini-interactions',
  matches: (path, body) => path.endsWith('/interactions') && 'input' in body && ('model' in body || 'agent' in body),
  call: (body, url) => ({
    model: textOf(body.model ?? body.agent) ?? null,
    maxOutputTokens: amountOf(fieldsOf(body.generation_config).max_output_tokens) ?? null,
    // Google's hosted agents all reach the web.
    searchesWeb: 'agent' in body || searchesWeb(body, url),
  }),
  answer,
});
