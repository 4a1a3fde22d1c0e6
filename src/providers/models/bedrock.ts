import type { ModelApi } from '../../domain/provider.ts';
import { amountOf, fieldsOf, recordsOf, textsOf } from '../fields.ts';
import { modelApi, usageOf } from './model-api.ts';

const CALL = /\/model\/([^/]+)\/converse(-stream)?$/;

/** Bedrock's Converse API. Its stream is binary: it is stored and replayed, but its text and usage are not read. */
export const bedrock: ModelApi = modelApi({
  name: 'bedrock-converse',
  matches: (path, body) => Array.isArray(body.messages) && CALL.test(path),
  call(body, url) {
    const [, model = '', stream] = CALL.exec(url.pathname) ?? [];
    return {
      model: model.replace(/%(3A|2F)/gi, decodeURIComponent),
      stream: stream !== undefined,
      maxOutputTokens: amountOf(fieldsOf(body.inferenceConfig).maxTokens) ?? null,
    };
  },
  answer([reply = {}]) {
    const { inputTokens, outputTokens, cacheReadInputTokens, cacheWriteInputTokens } = fieldsOf(reply.usage);
    const cache = (amountOf(cacheReadInputTokens) ?? 0) + (amountOf(cacheWriteInputTokens) ?? 0);
    const input = amountOf(inputTokens);
    return {
      text: textsOf(recordsOf(fieldsOf(fieldsOf(reply.output).message).content).map(({ text }) => text)).join(''),
      usage: usageOf(input === undefined ? undefined : input + cache, outputTokens, cacheReadInputTokens),
    };
  },
});
