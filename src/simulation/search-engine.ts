import * as z from 'zod';
import { validate } from '../domain/validate.ts';
import { chanceFor } from './chance.ts';
import { SOURCES, TOPICS } from './lexicon.ts';
import type { Article, Venture } from './world.ts';

const TOPIC_WEIGHT = 5;
const WORD_WEIGHT = 0.4;
/** A query that asks for "filings" favours the official records. */
const RECORDS_WEIGHT = 3;
/** How far a new day's index reshuffles the articles' prominence. */
const DAILY_DRIFT = 0.8;

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[a-z]+/g));

/** The live ranking on one day. It knows synonyms and each article's true topic, which a recording does not. */
export function searchWorld(world: Venture[], query: string, day: number): Article[] {
  const asked = wordsOf(query);
  const venture = world.find(({ town }) => asked.has(town.toLowerCase()));
  const topics = TOPICS.filter(({ words }) => words.some((word) => asked.has(word))).map(({ name }) => name);
  const drift = chanceFor(venture?.town, day);
  const score = (article: Article): number => {
    const onTopic = article.topic === null || topics.includes(article.topic);
    const shared = [...wordsOf(`${article.title} ${article.text}`)].filter((word) => asked.has(word)).length;
    const records = asked.has('filings') && article.url.includes(SOURCES.official.host) ? RECORDS_WEIGHT : 0;
    return (
      (onTopic ? TOPIC_WEIGHT : 0) + records + WORD_WEIGHT * shared + article.prominence + DAILY_DRIFT * drift.normal()
    );
  };
  return (venture?.articles() ?? [])
    .map((article) => ({ article, score: score(article) }))
    .filter(({ article }) => article.day <= day)
    .sort((a, b) => b.score - a.score)
    .map(({ article }) => article);
}

const searchRequest = z.object({
  query: z.string(),
  max_results: z.number().int().min(0).nullish(),
  end_date: z.iso.date().nullish(),
});

/** Answers the body of a Tavily search. */
export function answerSearch(world: Venture[], day: number, body: unknown): unknown {
  const { query, max_results, end_date } = validate(searchRequest, body, 'search request');
  const results = searchWorld(world, query, day)
    .filter(({ published }) => !end_date || published.slice(0, 10) <= end_date)
    .slice(0, max_results ?? 5)
    .map(({ url, title, text, published }, rank) => ({
      url,
      title,
      content: text,
      score: 1 / (rank + 1),
      published_date: new Date(published).toUTCString(),
    }));
  return { query, results, images: [], response_time: 0 };
}
