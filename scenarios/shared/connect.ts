import { InputError } from 'samefacts';
import { type Behaviour, MODEL_ORIGIN, startSimulation } from 'samefacts/simulation';

export type Message = { role: 'system' | 'user' | 'assistant'; content: string };

/**
 * Connects an example to the OpenAI-compatible server at MODEL_URL, such as http://127.0.0.1:8000/v1, or else to a
 * simulated model that behaves as `standIn`. `settings` go into the scenario.
 */
export async function connect(example: string, standIn: Behaviour) {
  const { MODEL_URL: url, MODEL_NAME: name, MODEL_API_KEY: key = 'none' } = process.env;
  if (url && !name) throw new InputError('Set MODEL_NAME to a model that MODEL_URL serves.');
  const routes = url ? {} : (await startSimulation({ behaviour: standIn })).routes;
  const base = (url || `${MODEL_ORIGIN}/v1`).replace(/\/$/, '');

  async function chat(model: string, messages: Message[]): Promise<string> {
    const response = await fetch(`${base}/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', authorization: `Bearer ${key}` },
      body: JSON.stringify({ model, messages, temperature: 0 }),
    });
    if (!response.ok) throw new Error(`The model answered ${response.status}: ${await response.text()}`);
    return JSON.parse(await response.text()).choices[0].message.content ?? '';
  }

  const recording = `../../.cache/${example}${url ? '' : '-simulated'}.db`;
  return { chat, model: (url && name) || 'stand-in', settings: { recording, simulated: !url, live: { routes } } };
}
