// npm install @tavily/core openai
// samefacts record scenario.ts --env-file .env    needs TAVILY_API_KEY and OPENAI_API_KEY
// samefacts replay scenario.ts --env-file .env    calls OpenAI for `sceptic`, and never Tavily
import { defineScenario } from 'samefacts';
import { forecast } from './agent.ts';

export default defineScenario({
  // Six past questions show the steps. A verdict needs many more, resolved after the model's training data ends.
  questions: 'questions.csv',
  recording: 'rates.db',
  pipeline: forecast,
  configs: {
    plain: { model: 'gpt-4o-mini', prompt: 'You forecast the decisions of central banks.' },
    sceptic: { extends: 'plain', prompt: 'You forecast the decisions of central banks. Start from the base rate.' },
  },
});
