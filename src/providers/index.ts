import type { ModelApi, SearchProvider } from '../domain/provider.ts';
import { mcp } from './mcp/mcp.ts';
import { anthropic } from './models/anthropic.ts';
import { bedrock } from './models/bedrock.ts';
import { gemini } from './models/gemini.ts';
import { geminiInteractions } from './models/gemini-interactions.ts';
import { ollama } from './models/ollama.ts';
import { openaiChat, openaiCompletions } from './models/openai-chat.ts';
import { openaiResponses } from './models/openai-responses.ts';
import { embeddings, moderation, reranking } from './models/scoring-models.ts';
import { arxiv } from './search/arxiv.ts';
import { asknews } from './search/asknews.ts';
import { brave } from './search/brave.ts';
import { duckduckgo } from './search/duckduckgo.ts';
import { exa } from './search/exa.ts';
import { firecrawl } from './search/firecrawl.ts';
import { googleCse } from './search/google-cse.ts';
import { googleNews } from './search/google-news.ts';
import { jina } from './search/jina.ts';
import { newsapi } from './search/newsapi.ts';
import { perplexity } from './search/perplexity.ts';
import { pubmed } from './search/pubmed.ts';
import { searchFunction } from './search/search-function.ts';
import { searchapi } from './search/searchapi.ts';
import { searxng } from './search/searxng.ts';
import { semanticScholar } from './search/semantic-scholar.ts';
import { serpapi } from './search/serpapi.ts';
import { serper } from './search/serper.ts';
import { tavily } from './search/tavily.ts';
import { wikipedia } from './search/wikipedia.ts';
import type { WireProvider } from './wire-provider.ts';

export const SEARCH_APIS: WireProvider[] = [
  tavily,
  exa,
  brave,
  serper,
  serpapi,
  googleCse,
  searxng,
  newsapi,
  firecrawl,
  wikipedia,
  asknews,
  perplexity,
  arxiv,
  semanticScholar,
  pubmed,
  jina,
  duckduckgo,
  searchapi,
  googleNews,
];

export const SEARCH_PROVIDERS: SearchProvider[] = [...SEARCH_APIS, searchFunction, mcp];

/** The first that reads a request is its API. OpenAI's chat comes last, since it takes any path. */
export const MODEL_APIS: ModelApi[] = [
  anthropic,
  gemini,
  geminiInteractions,
  openaiResponses,
  ollama,
  bedrock,
  embeddings,
  reranking,
  moderation,
  openaiCompletions,
  openaiChat,
];
