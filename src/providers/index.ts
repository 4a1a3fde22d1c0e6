import type { ModelApi, SearchProvider } from '../domain/provider.ts';
import { openaiChat, openaiCompletions } from './models/openai-chat.ts';
import { tavily } from './search/tavily.ts';

export const SEARCH_PROVIDERS: SearchProvider[] = [tavily];

/** The first that reads a request is its API. OpenAI's chat comes last, since it takes any path. */
export const MODEL_APIS: ModelApi[] = [openaiCompletions, openaiChat];
