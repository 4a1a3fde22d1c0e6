// The study that the durability scripts and the store's tests record. test/fixtures/format-1.db was recorded from it
// and must go on replaying, so the requests that it makes may never change.
import { appendFileSync } from 'node:fs';

const ORIGIN = 'http://sample.invalid';

/** `origin` is the sample server's. Each request is noted in the file `seen` once the pipeline has its answer. */
export function sampleScenario({ recording, origin, questions = 4, seen, ...rest }) {
  async function ask(path, json) {
    const body = json && JSON.stringify(json);
    const send = () => fetch(ORIGIN + path, { method: json ? 'POST' : 'GET', body });
    let response = await send();
    if (response.status === 429) response = await send();
    if (!response.ok) throw new Error(`${path} answered ${response.status}`);
    const reply = await response.json();
    if (seen) appendFileSync(seen, `${path} ${body ?? ''}\n`);
    return reply;
  }

  async function pipeline({ question, config, member }) {
    const { results } = await ask('/search', { query: `${question.id} ${config.prompt}` });
    const { figure } = await ask(`/page/${question.id}`);
    const content = [question.text, figure, ...results.map((result) => result.content)].join('\n');
    const messages = [
      { role: 'system', content: config.prompt },
      { role: 'user', content },
    ];
    const { choices } = await ask('/v1/chat/completions', { model: config.model, messages, seed: member });
    return { probability: Number(choices[0].message.content), rationale: `Read ${results.length} reports.` };
  }

  return {
    recording,
    pipeline,
    questions: Array.from({ length: questions }, (_, at) => ({
      id: `q${at}`,
      text: `Will simulated event ${at} happen?`,
      asOf: '2026-02-01',
      outcome: at % 2,
    })),
    stages: { shrink: ({ probability }) => 0.1 + 0.8 * probability },
    configs: {
      careful: { model: 'stand-in', prompt: 'odds', members: 2, stages: { shrink: false } },
      reworded: { extends: 'careful', prompt: 'chances', aggregation: 'geometric-odds', stages: { shrink: true } },
      boldest: { extends: 'careful', aggregation: (probabilities) => Math.max(...probabilities) },
    },
    guards: { mode: 'shadow', scanners: [{ scanner: 'phrases', phrases: ['q1 odds'] }] },
    evidence: { sources: [{ provider: 'tavily', origin: ORIGIN }] },
    live: { routes: origin ? { [ORIGIN]: origin } : {} },
    simulated: true,
    ...rest,
  };
}

/** The same as the text of a scenario file, for the command line. */
export function sampleScenarioFile(options) {
  const imported = `import { sampleScenario } from ${JSON.stringify(import.meta.url)};`;
  return `${imported}\nexport default sampleScenario(${JSON.stringify(options)});\n`;
}
