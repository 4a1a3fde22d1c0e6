import { chatReply, loopback } from './loopback.ts';
import { workspace } from './workspace.ts';

export const post = async (url, body) => {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response.json();
};

/**
 * `plain` is right on the questions that are not a multiple of 3, and `wordy` on the same ones, in a sentence.
 * The judge passes an answer that holds a reference, and under a rubric that says "strict", one that is a reference.
 */
export async function judgedStudy({ size = 12 } = {}) {
  const state = { pipelineCalls: 0, override: undefined };
  const model = await loopback(({ json }, response) => {
    const { answer, references } = JSON.parse(json.messages[1].content);
    const overridden = state.override?.(answer, response);
    if (overridden) return overridden;
    const isStrict = json.messages[0].content.includes('strict');
    const passes = references.some((one) => (isStrict ? answer === one : answer.includes(one)));
    return chatReply(
      JSON.stringify({ reason: passes ? 'It agrees.' : `"${answer}" is not it.`, grade: passes ? 'pass' : 'fail' }),
      'judge',
    );
  });
  const folder = workspace();
  const judge = (rubric = 'Agrees with a reference.') => ({ model: 'judge', baseUrl: `${model.origin}/v1`, rubric });
  const scenario = (changes = {}) => ({
    kind: 'text',
    questions: Array.from({ length: size }, (_, n) => ({
      id: `q${n}`,
      text: `Who is number ${n}?`,
      outcome: `Ada ${n}.`,
      n,
    })),
    recording: folder.path('study.db'),
    allowSilentTrials: true,
    pipeline: ({ question: { n }, config: { params } }) => {
      state.pipelineCalls++;
      const name = n % (params.every ?? 3) === 0 ? 'Nobody.' : `Ada ${n}.`;
      return params.wordy ? `It is ${name}` : name;
    },
    configs: { plain: {}, wordy: { params: { wordy: true } } },
    scorers: { correct: judge() },
    gate: { metric: 'correct' },
    prices: { judge: { input: 1000, output: 0 } },
    ...changes,
  });
  return { scenario, judge, model, state, folder, recording: folder.path('study.db') };
}
