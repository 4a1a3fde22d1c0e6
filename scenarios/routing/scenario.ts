// Does it pay to send each type of claim to its own prompt? Simulated, unless MODEL_URL and MODEL_NAME are set:
//   samefacts record scenarios/routing/scenario.ts && samefacts replay scenarios/routing/scenario.ts --by type
import { defineScenario } from 'samefacts';
import { asserts } from '../shared/asserts.ts';
import { connect } from '../shared/connect.ts';
import { claims, TYPES } from './claims.ts';
import { standIn } from './stand-in.ts';

const { chat, model, settings } = await connect('routing', standIn);

type Route = { model?: string; prompt?: string };

/** By type, or by family for a type with no route of its own. A route may name a model too. */
const routes: Record<string, Route> = {
  number: { prompt: 'Calculate the value yourself, then compare it with the claim.' },
  'fact/geography': { prompt: 'Recall where each place lies, then judge the claim.' },
  'fact/history': { prompt: 'Recall who took part and when, then judge the claim.' },
};

const ask = (model: string, system: string, user: string) =>
  chat(model, [
    { role: 'system', content: system },
    { role: 'user', content: user },
  ]);

/** The model labels the claim from its text. The claim's own `type` is for `--by` alone. */
async function label(model: string, claim: string): Promise<string> {
  const leafOf = (type: string): string => type.slice(type.indexOf('/') + 1);
  const reply = await ask(model, `Name the topic of this claim, in one word: ${TYPES.map(leafOf).join(', ')}.`, claim);
  return TYPES.find((type) => asserts(reply, leafOf(type))) ?? 'unknown';
}

export default defineScenario({
  ...settings,
  kind: 'text',
  questions: claims,
  async pipeline({ question, config }) {
    const table = config.params.routes as Record<string, Route> | undefined;
    const type = table && (await label(config.model, question.text));
    const route = type ? (table[type] ?? table[type.replace(/\/.*/, '')]) : undefined;
    const { model, prompt } = { ...config, ...route };
    const reply = await ask(model, prompt, `${question.text}\nIs this true? End with "Answer:" and yes or no.`);
    const [answer, other] = ['yes', 'no'].filter((word) => asserts(reply, word));
    if (!answer || other) return { abstain: `Not a yes or a no: ${reply}` };
    return { answer, details: { routedAs: type ?? null } };
  },
  configs: {
    unrouted: { model, prompt: 'Judge the claim.' },
    routed: { extends: 'unrouted', params: { routes } },
  },
});
