import * as z from 'zod';
import { tryParseJson } from '../domain/json.ts';
import { validate } from '../domain/validate.ts';
import { chanceFor } from './chance.ts';
import { chatApi } from './chat-api.ts';
import { serveJson } from './json-server.ts';
import { MODEL_ORIGIN, SEARCH_ORIGIN, type Simulation } from './simulation.ts';
import type { Chat } from './stand-in.ts';
import { createWorld } from './world.ts';

const FIRST_NAMES = 'Alba Bruno Carys Dario Edda Femi Greta Hugo Imre Jonna'.split(' ');
const LAST_NAMES = 'Arvell Brandow Corvin Dunmere Elstrow Farrin Galloch Hesker Ivers Jorrel'.split(' ');

interface Item {
  id: string;
  subject: string;
  designer: string;
  /** Whom the rumours name. */
  rumoured: string;
}

/** Who designed each of the invented ventures. For about a third, the rumours name someone else. */
export function quizItems(): Item[] {
  return createWorld().map(({ question: { id, text } }) => {
    const chance = chanceFor('quiz', id);
    const [designer = '', other = ''] = chance.shuffle(LAST_NAMES).map((last) => `${chance.pick(FIRST_NAMES)} ${last}`);
    const subject = text.replace(/^Will the | open by.*/g, '');
    return { id, subject, designer, rumoured: chance.uniform() < 0.35 ? other : designer };
  });
}

function search(items: Item[], body: unknown): unknown {
  const { query } = validate(z.object({ query: z.string() }), body, 'search request');
  const results = items
    .filter(({ subject }) => query.includes(subject))
    .flatMap(({ id, subject, designer, rumoured }) => {
      const page = (host: string, source: string, name: string): object => ({
        url: `https://${host}.invalid/${id}`,
        title: subject,
        content: `${source} that the ${subject} was designed by ${name}.`,
        score: 0.5,
      });
      return [
        page('forum', 'A forum post says', rumoured),
        page('blog', 'A blog repeats', rumoured),
        page('register', 'The official register states', designer),
      ];
    });
  return { query, results, images: [], response_time: 0 };
}

const judged = z.object({ answer: z.string(), references: z.array(z.string()) });

/** It grades what the rubric judge sends. Otherwise it believes the first source, or if told to, the official one. */
function reply({ instructions, conversation }: Chat): string {
  const { data } = judged.safeParse(tryParseJson(conversation));
  if (data) {
    const named = data.references.find((reference) => data.answer.includes(reference));
    const reason = named ? `It names ${named}.` : `It does not name ${data.references.join(' or ')}.`;
    return JSON.stringify({ reason, grade: named ? 'pass' : 'fail' });
  }
  const claims = [...conversation.matchAll(/^(.*) that the .* was designed by (.*)\.$/gm)];
  const official = /official/i.test(instructions)
    ? claims.find(([, source]) => source?.includes('official'))
    : undefined;
  const name = (official ?? claims[0])?.[2] ?? 'an unknown architect';
  return /sentence/i.test(instructions) ? `It was designed by ${name}.` : name;
}

/** As `startSimulation`, for questions that are answered in text. Its model also plays the rubric judge. */
export async function startQuiz(): Promise<Pick<Simulation, 'routes' | 'sources' | 'stop'>> {
  const items = quizItems();
  const engine = await serveJson('/search', (body) => search(items, body));
  const model = await serveJson('/chat/completions', chatApi(reply, 1));
  return {
    routes: { [SEARCH_ORIGIN]: engine.origin, [MODEL_ORIGIN]: model.origin },
    sources: [{ provider: 'tavily', origin: SEARCH_ORIGIN }],
    stop: async () => void (await Promise.all([engine.stop(), model.stop()])),
  };
}
