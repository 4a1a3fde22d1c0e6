import * as z from 'zod';
import { sha256 } from '../domain/hash.ts';
import { validate } from '../domain/validate.ts';
import { chanceFor } from './chance.ts';
import type { Behaviour } from './stand-in.ts';

const parts = z
  .array(z.object({ text: z.string().default('') }))
  .transform((all) => all.map(({ text }) => text).join('\n'));
const chatRequest = z.object({
  model: z.string(),
  messages: z.array(
    z.object({
      role: z.string(),
      content: z
        .union([z.string(), parts])
        .nullish()
        .transform((text) => text ?? ''),
    }),
  ),
  temperature: z.number().nullish(),
  seed: z.number().nullish(),
  stream: z.literal(false, 'the stand-in model does not stream; leave this out').nullish(),
});

const tokensIn = (text: string): number => Math.ceil(text.length / 4);

/** Puts a behaviour behind OpenAI's chat format: the result answers the body of a request. */
export function chatApi(behaviour: Behaviour, worldSeed: number): (body: unknown) => Promise<unknown> {
  const timesAsked = new Map<string, number>();
  return async (body) => {
    const { model, messages, temperature, seed } = validate(chatRequest, body, 'chat request');
    const key = sha256(JSON.stringify([model, messages]));
    const sample = seed ?? timesAsked.get(key) ?? 0;
    if (typeof seed !== 'number') timesAsked.set(key, sample + 1);
    const joined = (instructing: boolean): string =>
      messages
        .filter(({ role }) => (role === 'system' || role === 'developer') === instructing)
        .map(({ content }) => content)
        .join('\n');
    const [instructions, conversation] = [joined(true), joined(false)];
    const chance = chanceFor(worldSeed, key, sample);
    const content = await behaviour({
      model,
      messages,
      instructions,
      conversation,
      temperature: temperature ?? 1,
      sample,
      chance,
    });
    const [input, output] = [tokensIn(instructions + conversation), tokensIn(content)];
    return {
      id: `chatcmpl-${key.slice(0, 12)}-${sample}`,
      object: 'chat.completion',
      created: 0,
      model,
      choices: [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content } }],
      usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    };
  };
}
