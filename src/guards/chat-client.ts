import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { tryParseJson } from '../domain/json.ts';
import { functionOf } from '../domain/validate.ts';

/** Sends the judge's two messages to a model, and returns the text of its reply. */
export type Chat = (messages: { system: string; user: string }) => string | Promise<string>;

/** How a judge, of documents or of answers, reaches its model. */
export const chatOptions = {
  model: z.string().min(1).optional(),
  /** Of an API that speaks OpenAI's chat format. */
  baseUrl: z.url({ protocol: /^https?$/ }).optional(),
  /** The environment variable that holds the key. */
  apiKeyEnv: z
    .string()
    .regex(/^[A-Z_][A-Z\d_]*$/, 'give the name of an environment variable, not the key')
    .optional(),
  /** Your own client, in place of the three above. */
  ask: functionOf<Chat>().optional(),
};
type Options = z.output<z.ZodObject<typeof chatOptions>>;

export const hasOneClient = ({ model, ask }: Options): boolean => (model === undefined) !== (ask === undefined);

const TRIES = 3;
const chatSchema = z.object({ choices: z.array(z.object({ message: z.object({ content: z.string() }) })) });

export function chatClient({ model, baseUrl = 'https://api.openai.com/v1', apiKeyEnv }: Options): Chat {
  // OpenAI's key goes to OpenAI alone, unless it is asked for by name.
  const variable = apiKeyEnv ?? (new URL(baseUrl).hostname === 'api.openai.com' ? 'OPENAI_API_KEY' : undefined);
  return async ({ system, user }) => {
    const key = variable && process.env[variable];
    const messages = [
      { role: 'system', content: system },
      { role: 'user', content: user },
    ];
    for (let attempt = 1; ; attempt++) {
      const response = await fetch(`${baseUrl.replace(/\/$/, '')}/chat/completions`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
        body: JSON.stringify({ model, messages }),
      });
      const body = await response.text();
      const content = chatSchema.safeParse(tryParseJson(body)).data?.choices[0]?.message.content;
      if (response.ok && content !== undefined) return content;
      if (attempt === TRIES || (response.status !== 429 && response.status < 500)) {
        const hint =
          response.status === 401 ? ` Check the key in ${variable ?? 'the variable that apiKeyEnv names'}.` : '';
        const said = (key ? body.replaceAll(key, 'REDACTED') : body).slice(0, 300);
        throw new Error(`the judge's model gave no answer (status ${response.status}): ${said}${hint}`);
      }
      const asked = Number.parseFloat(response.headers.get('retry-after') ?? '');
      await sleep(1000 * Math.min(asked >= 0 ? asked : attempt / 2, 20));
    }
  };
}

/** The JSON object in a reply, whatever prose or fence stands round it. */
export const jsonIn = (reply: string): unknown =>
  tryParseJson(reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1));
