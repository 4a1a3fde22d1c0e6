import { research, SEARCHES_A_QUESTION } from './workload.mjs';

const { BENCH_ORIGIN: origin, BENCH_SEARCHES: searches, BENCH_FOLDER: folder, BENCH_IDLE: idle } = process.env;

export default {
  questions: Array.from({ length: searches / SEARCHES_A_QUESTION }, (_, id) => ({
    id: `${id}`,
    text: `Will ${id} happen?`,
    outcome: id % 2,
  })),
  recording: `${folder}/samefacts.db`,
  pipeline: idle ? () => 0.5 : ({ question }) => research(origin, question.id),
  configs: { baseline: {} },
  evidence: { sources: [{ provider: 'tavily', origin }] },
  allowSilentTrials: Boolean(idle),
};
