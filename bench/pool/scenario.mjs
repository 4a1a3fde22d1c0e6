// One question whose recorded searches make a large pool. The candidate asks ten queries that were never recorded.
const { BENCH_ORIGIN: origin, BENCH_SEARCHES: searches, BENCH_FOLDER: folder } = process.env;

async function pipeline({ config: { params } }) {
  for (let at = 0; at < (params.searches ?? Number(searches)); at++) {
    const body = JSON.stringify({ query: `${params.words} ${at}`, max_results: 10 });
    await (await fetch(`${origin}/search`, { method: 'POST', body })).json();
  }
  return 0.5;
}

export default {
  questions: [{ id: 'q', text: 'Will it happen?', outcome: 1 }],
  recording: `${folder}/large.db`,
  pipeline,
  configs: { baseline: { params: { words: 'angle' } }, candidate: { params: { words: 'tea notes', searches: 10 } } },
  evidence: { sources: [{ provider: 'tavily', origin }] },
};
