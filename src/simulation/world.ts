import { InputError } from '../domain/errors.ts';
import type { Outcome, Question } from '../domain/question.ts';
import { type Chance, chanceFor } from './chance.ts';
import {
  ENDINGS,
  NAME_ENDS,
  NAME_STARTS,
  SITES,
  SOURCES,
  type SourceKind,
  TOPICS,
  type Topic,
  VENTURES,
} from './lexicon.ts';

export interface Article {
  url: string;
  title: string;
  text: string;
  published: string;
  /** Days after the questions were asked; negative for one that was already out. */
  day: number;
  /** Null for a report of the outcome itself. */
  topic: string | null;
  /** How much the search engine favours it, whatever the query. */
  prominence: number;
}

export interface Venture {
  /** The invented town, which is how a query names the venture. */
  town: string;
  question: Question & { outcome: Outcome };
  /** Written on demand, so that a replay, which never searches, does not pay for them. */
  articles(): Article[];
}

export interface WorldOptions {
  seed?: number;
  /** How many questions: 60 unless given. A smaller world is the start of a larger one. */
  questions?: number;
}

const ASKED_AT = Date.UTC(2026, 0, 5);
const DEADLINE_DAY = 54;
const ARTICLES_PER_TOPIC = 14;
/** How often a venture ends as its true state suggested. The rest no evidence could foresee. */
const PREDICTABLE = 0.92;
/** How often each source agrees with what it follows: the true state or, for rumours, each other. */
const FIDELITY: Record<SourceKind, number> = { official: 0.92, press: 0.72, rumour: 0.9 };
const SOURCE_MIX: SourceKind[] = ['official', 'press', 'rumour', 'rumour'];
const TOWNS = NAME_STARTS.flatMap((start) => NAME_ENDS.map((end) => start + end));

function dateOf(day: number): string {
  return new Date(ASKED_AT + day * 86_400_000).toISOString();
}

interface Story {
  subject: string;
  sound: boolean;
  buzz: boolean;
  opened: boolean;
}

function article(story: Story, topic: Topic | null, serial: number, chance: Chance): Article {
  const kind = topic ? chance.pick(SOURCE_MIX) : 'official';
  const good = (kind === 'rumour' ? story.buzz : story.sound) === chance.uniform() < FIDELITY[kind];
  const claim = topic ? chance.pick(good ? topic.good : topic.bad) : ENDINGS[story.opened ? 'good' : 'bad'];
  const day = topic ? Math.floor(chance.uniform() * 100) - 65 : DEADLINE_DAY + 1;
  const place = `${chance.pick(TOWNS)} ${chance.pick(SITES)}`;
  const heading = topic ? chance.pick(topic.words) : 'opening';
  // A passing mention of another topic, which misleads a ranker that only matches words.
  const aside = chance.pick(chance.pick(TOPICS).words);
  const { host, attributions } = SOURCES[kind];
  return {
    url: `https://${host}/${story.subject.toLowerCase().replaceAll(' ', '-')}/${serial}`,
    title: `${story.subject}: ${heading}`,
    text: `${chance.pick(attributions)} that the ${story.subject} ${claim} (item ${serial}). It also mentions ${aside} at the ${place}.`,
    published: dateOf(day),
    day,
    topic: topic?.name ?? null,
    prominence: chance.normal(),
  };
}

function venture(seed: number, town: string): Venture {
  const chance = chanceFor(seed, town);
  const sound = chance.uniform() < 0.5;
  const opened = sound === chance.uniform() < PREDICTABLE;
  const story = { subject: `${town} ${chance.pick(VENTURES)}`, sound, opened, buzz: chance.uniform() < 0.5 };
  const topics = [...TOPICS.flatMap((topic) => Array<Topic>(ARTICLES_PER_TOPIC).fill(topic)), null, null];
  let written: Article[] | undefined;
  return {
    town,
    question: {
      id: town.toLowerCase(),
      text: `Will the ${story.subject} open by ${dateOf(DEADLINE_DAY).slice(0, 10)}?`,
      asOf: dateOf(0),
      outcome: opened ? 1 : 0,
    },
    articles: () => (written ??= topics.map((topic, serial) => article(story, topic, serial + 1, chance))),
  };
}

/** Invented building ventures, each with a question, an outcome, and articles of mixed reliability. */
export function createWorld({ seed = 1, questions = 60 }: WorldOptions = {}): Venture[] {
  if (!Number.isInteger(questions) || questions < 1 || questions > TOWNS.length) {
    throw new InputError(`simulation: questions is ${questions}. Give a whole number from 1 to ${TOWNS.length}.`);
  }
  const towns = chanceFor(seed).shuffle(TOWNS).slice(0, questions);
  return towns.map((town) => venture(seed, town));
}
