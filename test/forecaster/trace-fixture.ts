const result = (name, snippet = `What ${name} says of the harbour bridge.`) => ({
  ...{ title: `Story ${name}`, url: `https://news.test/${name}`, snippet, published: null, score: 0.5 },
});

export const agent = (p_yes, query, results, more = {}) => ({
  agent_id: 'agent',
  p_yes,
  rationale: 'The deck is laid, says https://news.test/deck.',
  traces: [
    { step: 1, action: 'search', query, results, llm_raw: '{}' },
    { step: 2, action: 'forecast', query: null, results: [], llm_raw: null },
  ],
  confidence: 0.56,
  ...more,
});

const round = (bull_probability, bear_probability) => ({
  ...{ bull_argument: 'It is nearly done.', bull_probability, bull_key_evidence: ['the deck is laid'] },
  ...{ bear_argument: 'It is not.', bear_probability, bear_key_evidence: ['a strike began'] },
});

/** An invented run, in the shape that the book saves. As in real ones, a query and a URL recur with other results. */
export const trace = ({ text = 'Will the harbour bridge open in 2026?', outcome = null, ...more } = {}) => ({
  notebook: 'pipeline',
  provider: 'some-model',
  question: {
    ...{ question: text, description: 'Any traffic counts.', resolution_date: '2026-12-31', cutoff_date: '' },
    ...{ current_market_price: 0.3, resolved_outcome: outcome },
  },
  params: { n_agents: 3, correlation: 0.3 },
  agents: [
    agent(0.2, 'bridge works', [result('deck'), result('strike')]),
    agent(0.3, 'bridge works', [result('deck', 'Another part of the story.'), result('permit')]),
    agent(0.7, 'bridge toll', [{ title: 'Tolls', url: null, snippet: null, published: null, score: null }]),
  ],
  aggregation: { method: 'neyman', raw_probability: 0.4, extremized_probability: 0.3631 },
  debate: { rounds: [round(0.7, 0.2), round(0.5, 0.2)] },
  supervisor: {
    search_results: { 'is the strike over': [result('settled')] },
    ...{ p_yes: 0.5, confidence: 'medium', rationale: 'The strike is settled.' },
  },
  final_probability: 0.4155,
  llm_calls: [],
  created_at: '2026-06-09T14:19:54+00:00',
  run_id: 'abc123',
  ...more,
});
