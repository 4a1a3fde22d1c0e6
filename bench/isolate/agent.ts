// Sets up what an agent on the AI SDK does as it loads, and then returns at once.
import { createOpenAI } from '@ai-sdk/openai';
import { streamText, tool } from 'ai';
import PQueue from 'p-queue';
import { z } from 'zod';

const model = createOpenAI({ baseURL: 'http://model.invalid/v1', apiKey: 'none' }).chat('small');
const queue = new PQueue({ concurrency: 2 });
const tools = Object.fromEntries(
  ['search', 'read', 'calculate'].map((name) => [
    name,
    tool({ description: name, inputSchema: z.object({ input: z.string(), count: z.number().optional() }) }),
  ]),
);

export default async () => ([model, queue, tools, streamText].every(Boolean) ? 0.5 : 0);
