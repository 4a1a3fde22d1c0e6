// Stands for a user's existing agent, which knows nothing of samefacts.
const post = async (url: string, body: object) =>
  (await fetch(url, { method: 'POST', body: JSON.stringify(body) })).json();

export async function forecast(question: string, prompt: string): Promise<number> {
  const { results } = await post(`${process.env.SEARCH_URL}/search`, { query: question });
  const articles = results.map(({ content }: { content: string }) => content).join('\n');
  const messages = [
    { role: 'system', content: prompt },
    { role: 'user', content: `${question}\n\n${articles}` },
  ];
  const { choices } = await post(`${process.env.MODEL_URL}/v1/chat/completions`, { model: 'small', messages });
  return Number(choices[0].message.content.split('Probability: ')[1]);
}
