import { commandLine } from '../../domain/command-line.ts';
import type { Overview } from '../../queries/overview.ts';
import { type Block, finding, section, table } from '../blocks.ts';
import { outcomeWords } from '../content/answers.ts';
import { counted, NONE, whole } from '../figures.ts';
import { minute, shortener, type View } from './pieces.ts';

const FIRST_QUESTIONS = 10;
const KINDS = {
  search: 'searches',
  fetch: 'page fetches',
  http: 'other HTTP',
  token: 'token requests',
  model: 'model calls',
};

export function overviewBlocks(
  { questions, traffic, runs, flaggedTrials }: Overview,
  digest: string,
  view: View,
): Block[] {
  const { path, full } = view;
  const resolved = questions.filter(({ outcome }) => outcome !== null).length;
  const documents = questions.reduce((sum, question) => sum + question.documents, 0);
  const times = traffic.flatMap(({ firstAt, lastAt }) => [firstAt, lastAt]).sort();
  const shown = full ? questions : questions.slice(0, FIRST_QUESTIONS);
  const short = shortener(view, 100);
  const headline = `${path}: ${counted(questions.length, 'question')} (${whole(resolved)} resolved), ${counted(documents, 'document')}`;
  const captured = times.length > 0 ? [`Captured ${minute(times[0])} to ${minute(times.at(-1))} UTC.`] : [];
  const exchanges = table(traffic, {
    kind: ({ kind }) => KINDS[kind],
    provider: ({ provider }) => provider ?? NONE,
    '>exchanges': (count) => whole(count.exchanges),
    '>failed': ({ failed }) => whole(failed),
  });
  const newest = table(runs, {
    config: ({ config }) => config,
    '>run': ({ id }) => id,
    by: ({ command }) => command,
    evidence: ({ evidence }) => evidence,
    'finished (UTC)': ({ finishedAt }) => minute(finishedAt),
  });
  const listed = table(shown, {
    id: ({ id }) => id,
    outcome: ({ outcome, kind }) => shortener(view, 30)(outcomeWords(outcome, kind)),
    '>searches': ({ searches }) => whole(searches),
    '>documents': (question) => whole(question.documents),
    question: ({ text }) => short(text),
  });
  const [first] = questions;
  const steps = [
    first && {
      why: 'One question, with its searches and forecasts:',
      command: commandLine('show', path, '--question', first.id),
    },
    flaggedTrials > 0 && {
      why: `Guards flagged or blocked something in ${counted(flaggedTrials, 'trial')}:`,
      command: commandLine('show', path, '--flagged'),
    },
  ];
  return [
    finding('neutral', headline, ...captured, `Digest ${digest}`),
    ...section('Traffic', traffic.length > 0 ? [exchanges] : []),
    ...section('Newest runs', runs.length > 0 ? [newest] : []),
    ...section(
      shown.length < questions.length ? `The first ${shown.length} questions (--full lists all)` : 'Questions',
      first ? [listed] : [],
    ),
    ...steps.flatMap((step): Block[] => (step ? [{ kind: 'command', ...step }] : [])),
  ];
}
