// An ordinary agent on the official SDKs. Nothing in it knows that it is being recorded.
import { tavily } from '@tavily/core';
import OpenAI from 'openai';
import type { Pipeline } from 'samefacts';

// Both SDKs refuse to start without a key, although frozen evidence and stored model calls need none.
const search = tavily({ apiKey: process.env.TAVILY_API_KEY ?? 'none' });
const openai = new OpenAI({ apiKey: process.env.OPENAI_API_KEY ?? 'none' });

export const forecast: Pipeline = async ({ question, config }) => {
  const ask = async (request: string): Promise<string> => {
    const { choices } = await openai.chat.completions.create({
      model: config.model,
      messages: [
        { role: 'system', content: config.prompt },
        { role: 'user', content: `${question.text}\n\n${request}` },
      ],
      ...config.params,
    });
    return choices[0]?.message.content ?? '';
  };

  const query = await ask('Write one web search query for this question, and nothing else.');
  const { results } = await search.search(query, { topic: 'news', endDate: question.asOf?.slice(0, 10) });
  const articles = results.map(({ title, content }) => `${title}\n${content}`).join('\n\n');
  const rationale = await ask(`${articles}\n\nEnd with "Probability: " and a number from 0 to 1.`);
  const stated = rationale.match(/Probability:\W*?(\d*\.?\d+)\W*$/)?.[1];
  return stated ? { probability: Number(stated), rationale } : { abstain: 'The model stated no probability.' };
};
