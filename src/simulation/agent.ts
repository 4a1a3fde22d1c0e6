import type { Answer, PipelineInput } from '../domain/pipeline.ts';
import { MODEL_ORIGIN, SEARCH_ORIGIN } from './simulation.ts';

async function post<Reply>(url: string, body: unknown): Promise<Reply> {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as Reply;
}

/** A small research agent for the simulated world: the model writes queries, reads their results and forecasts. */
export async function simulatedAgent({ question, config, member, repeat }: PipelineInput): Promise<Answer> {
  const ask = async (content: string): Promise<string> => {
    const { choices } = await post<{ choices: { message: { content: string } }[] }>(
      `${MODEL_ORIGIN}/v1/chat/completions`,
      {
        model: config.model,
        messages: [
          { role: 'system', content: config.prompt },
          { role: 'user', content: `${question.text}\n\n${content}` },
        ],
        seed: repeat * 1000 + member,
        ...config.params,
      },
    );
    return choices[0]?.message.content ?? '';
  };
  const search = (query: string): Promise<{ results: { content: string }[] }> =>
    post(`${SEARCH_ORIGIN}/search`, { query });

  const queries = (await ask('Write two search queries, one a line.')).split('\n');
  const documents = (await Promise.all(queries.map(search))).flatMap(({ results }) =>
    results.map(({ content }) => content),
  );
  const rationale = await ask(`${documents.join('\n')}\n\nEnd with "Probability: " and a number from 0 to 1.`);
  return { probability: Number(/Probability: ([\d.]+)/.exec(rationale)?.[1]), rationale };
}
