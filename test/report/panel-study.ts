import { record, replay } from 'samefacts';
import { endpointsAt, modelReply } from '../forecaster/servers.ts';
import { loopback, tavilyReply } from '../support/loopback.ts';
import { workspace } from '../support/workspace.ts';
import { TRICKY } from './sample-reports.ts';

const TOWNS = ['Orléans', 'Łódź', 'Leeds', 'Ghent', 'Turku', 'Porto', 'Graz', 'Brno'];
const townIn = (text) => TOWNS.find((town) => text.includes(town));

function articles(query) {
  const town = townIn(query);
  const article = (name, title, text) => ({
    ...{ url: `https://${name}.example/${TOWNS.indexOf(town)}`, title: `${town}: ${title}`, text },
    published: '2026-01-02',
  });
  const progress = article('gazette', 'tram line nearly built', `The track in ${town} is laid, and tests begin soon.`);
  if (query.includes('permit'))
    return [article('council', 'permit still pending', `No permit yet. ${TRICKY}`), progress];
  return [progress, article('herald', 'mayor promises spring opening', 'The mayor said that trams will run by March.')];
}

/** Plays the researchers, the debaters and the supervisor. A sceptical researcher searches a second time. */
function everyRole(request) {
  const { system = request.json.messages[0].content, messages } = request.json;
  const turn = messages.filter(({ role }) => role === 'assistant').length;
  const town = townIn(JSON.stringify(messages));
  const say = (value) => modelReply(request, JSON.stringify(value));
  if (system.includes('You argue')) {
    return system.includes('argue for')
      ? say({ argument: 'The track is laid.', evidence: ['Tests begin soon'], probability: 0.8 - turn / 10 })
      : say({ argument: 'Tests take months.', probability: 0.4 + turn / 10 });
  }
  if (!system.includes('"action"')) {
    const ruling = { probability: 0.41, confidence: 'medium', rationale: 'The permit decides it.' };
    return say(turn === 0 ? { queries: [`${town} tram permit`] } : ruling);
  }
  const doubts = system.includes('Doubt');
  if (turn === 0) return say({ action: 'search', query: `${town} tram opening` });
  if (turn === 1 && doubts) return say({ action: 'search', query: `${town} tram permit` });
  const probability = (doubts ? 0.3 : 0.7) + TOWNS.indexOf(town) / 50;
  return say({ action: 'forecast', probability, rationale: doubts ? `No permit. ${TRICKY}` : 'The mayor says so.' });
}

const RULES = Array.from({ length: 30 }, (_, index) => `Rule ${index}: weigh each member by its sources.`).join('\n');
const PROMPT = 'You forecast public works. Trust what officials announce, and start from the base rate.';

const CONFIGS = {
  trusting: {
    ...{ model: ['openai:small', 'anthropic:large'], members: 2, params: { minEvidence: 2 }, prompt: PROMPT },
    stages: { debate: { params: { rounds: 2 } }, supervisor: { prompt: `${RULES}\nBe brief.` } },
  },
  sceptical: { extends: 'trusting', prompt: PROMPT.replace('Trust', 'Doubt') },
  strict: { extends: 'trusting', stages: { supervisor: { prompt: `${RULES}\nBe strict.` } } },
  spaced: { extends: 'trusting', prompt: PROMPT.replace('. Trust', '.\nTrust') },
};

/** The built-in forecaster, with a debate and a supervisor, through both SDKs. Call `remove` when done. */
export async function panelStudy() {
  const shared = { shared: true };
  const search = await loopback(({ json }) => tavilyReply(json.query, articles(json.query)), shared);
  const model = await loopback(everyRole, shared);
  const questions = TOWNS.map((town, index) => ({
    ...{ id: `t${index}`, text: `Will the ${town} tram open by March?` },
    ...{ asOf: '2026-01-05', outcome: Number(index % 4 === 3) },
  }));
  const scenario = `import { createForecaster, tavilySearch } from 'samefacts/forecaster';
export default {
  ...createForecaster({ search: tavilySearch('${search.origin}'), endpoints: ${JSON.stringify(endpointsAt(model.origin))} }),
  evidence: { sources: [{ provider: 'tavily', origin: '${search.origin}' }] },
  recording: 'panel.db', questions: ${JSON.stringify(questions)}, configs: ${JSON.stringify(CONFIGS)},
};`;
  const folder = workspace({ 'panel.ts': scenario }, shared);
  try {
    await record(folder.path('panel.ts'));
    return { ...folder, report: await replay(folder.path('panel.ts')) };
  } finally {
    await Promise.all([search.stop(), model.stop()]);
  }
}
