import { tavily } from '@tavily/core';
import OpenAI from 'openai';
import { expect, onTestFinished, test } from 'vitest';
import { readDocuments, startSimulation } from '../../src/simulation/index.ts';
import { createWorld } from '../../src/simulation/world.ts';

async function start(options = {}) {
  const simulation = await startSimulation({ questions: 3, ...options });
  onTestFinished(() => simulation.stop());
  const searcher = tavily({ apiKey: 'none', apiBaseURL: simulation.search.origin });
  const model = new OpenAI({ apiKey: 'none', baseURL: `${simulation.model.origin}/v1`, maxRetries: 0 });
  const [question] = simulation.questions;
  return {
    simulation,
    question,
    search: async (words, options) => (await searcher.search(`${question.id} ${words}`, options)).results,
    ask: async (system, user, options) => {
      const messages = [
        { role: 'system', content: system },
        { role: 'user', content: user },
      ];
      return (await model.chat.completions.create({ model: 'stand-in', messages, ...options })).choices[0].message
        .content;
    },
  };
}

const questionsOf = (options) => createWorld(options).map(({ question }) => question);
const AUDIT = 'An audit confirms that the Elmwick bridge is ahead of schedule (item 1).';
const RUMOURS = [2, 3]
  .map((item) => `A rumour has it that the Elmwick bridge is facing a strike (item ${item}).`)
  .join(' ');

test('a seed fixes the world, and a smaller world is the start of a larger one', () => {
  expect(questionsOf({ questions: 5 })).toEqual(questionsOf().slice(0, 5));
  expect(questionsOf({ seed: 2 })).not.toEqual(questionsOf());
  expect(new Set(questionsOf({ questions: 200 }).map(({ id }) => id)).size).toBe(200);
  expect(() => createWorld({ questions: 201 })).toThrow('from 1 to 200');
});

test('the index holds still within a day, drifts between days, leaks the outcome late, and can vanish', async () => {
  const { simulation, question, search } = await start();
  const first = await search('budget');
  expect(first).toHaveLength(5);
  expect(first.every(({ publishedDate }) => Date.parse(publishedDate) <= Date.parse(question.asOf))).toBe(true);
  expect(await search('budget')).toEqual(first);

  simulation.advance(14);
  expect(await search('budget')).not.toEqual(first);

  simulation.advance(60);
  const leaks = async (options) =>
    readDocuments(JSON.stringify(await search('', { maxResults: 20, ...options }))).claims.filter(
      ({ decisive }) => decisive,
    );
  expect((await leaks()).map(({ favourable }) => Number(favourable))).toEqual([question.outcome, question.outcome]);
  expect(await leaks({ endDate: '2026-01-05' })).toEqual([]);

  await simulation.search.stop();
  await expect(search('budget')).rejects.toThrow();
  expect(simulation.search.requests).toBe(5);
});

test('the model reads the documents, and minds their sources only when told to', async () => {
  const { ask } = await start();
  const probability = async (prompt, text) => Number((await ask(prompt, text, { temperature: 0 })).split(': ')[1]);
  expect(await probability('Forecast.', 'No documents.')).toBe(0.5);
  expect(await probability('Forecast.', `${AUDIT} ${AUDIT} ${RUMOURS}`)).toBeLessThan(0.5);
  expect(await probability('Ignore rumours.', `${AUDIT} ${RUMOURS}`)).toBeGreaterThan(0.5);
});

test('a seed fixes the noise; without one, asking again draws again', async () => {
  const { ask } = await start();
  const answers = async (options) =>
    new Set(await Promise.all([1, 2, 3, 4].map(() => ask('Forecast.', AUDIT, options))));
  expect((await answers({ seed: 7 })).size).toBe(1);
  expect((await answers({})).size).toBeGreaterThan(1);
});

test('a reworded prompt rewords the queries', async () => {
  const { ask, question } = await start();
  const queries = (prompt) => ask(prompt, `${question.text} Write search queries.`, { seed: 0 });
  expect((await queries('Forecast.')).toLowerCase().split('\n')).toEqual(
    Array(2).fill(expect.stringContaining(question.id)),
  );
  expect(await queries('Forecast.')).not.toBe(await queries('Predict.'));
});

test('the behaviour can be replaced, and what is not simulated is refused by name', async () => {
  const { ask } = await start({ behaviour: ({ instructions, conversation }) => `${instructions}|${conversation}` });
  expect(await ask('a', [{ type: 'text', text: 'b' }])).toBe('a|b');
  await expect(ask('a', 'b', { stream: true })).rejects.toThrow('does not stream');
});
