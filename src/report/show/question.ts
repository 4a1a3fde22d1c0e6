import { commandLine } from '../../domain/command-line.ts';
import { KIND, type Outcome } from '../../domain/question.ts';
import type { Forecast } from '../../domain/run.ts';
import type { QuestionRecord } from '../../queries/question-record.ts';
import type { RecordedSearch } from '../../queries/recorded-searches.ts';
import { type Block, finding, list, paragraph, section, table } from '../blocks.ts';
import { answerWords, outcomeWords } from '../content/answers.ts';
import { counted } from '../figures.ts';
import { documentItem, minute, quotedQuery, shortener, type View } from './pieces.ts';

function searchBlocks(search: RecordedSearch, view: View): Block[] {
  const { provider, query, status, error, unreadable, documents } = search;
  const result =
    error === null ? counted(documents.length, 'document') : `failed${status > 0 ? ` with ${status}` : ''}`;
  return [
    { kind: 'heading', text: `${query ? '' : 'A search '}${quotedQuery(query, view)} (${provider}): ${result}` },
    ...list(
      [error, unreadable].filter((fault) => fault !== null),
      'warning',
    ),
    ...list(documents.map((document) => documentItem(document, view))),
  ];
}

function forecastBlocks({ forecasts, question }: QuestionRecord): Block[] {
  if (forecasts.length === 0) return [];
  const resultWord = ({ status, answer }: Pick<Forecast, 'status' | 'answer'>): string =>
    status === 'ok' ? answerWords(answer, question, 50) : status;
  return [
    table(forecasts, {
      config: ({ config }) => config,
      ...(forecasts.some(({ repeat }) => repeat > 0) && { '>repeat': ({ repeat }) => repeat }),
      [question[KIND] ? 'answer' : '>forecast']: resultWord,
      'members and stages [trial]': ({ trials }) =>
        trials
          .map((trial) => `${trial.stage === null ? '' : `${trial.stage} `}${resultWord(trial)}[${trial.id}]`)
          .join(' '),
    }),
  ];
}

export function questionBlocks(record: QuestionRecord, searches: RecordedSearch[], view: View): Block[] {
  const { id, text, outcome, ...fields } = record.question;
  const short = shortener(view, 200);
  const outcomeWord = (given: Outcome | null | undefined): string => outcomeWords(given, record.question[KIND]);
  const history = record.outcomes.map(
    ({ outcome, source, note, at }) =>
      `${outcomeWord(outcome)} from ${source}, ${minute(at)}${note ? ` (${note})` : ''}`,
  );
  const rows: [string, string][] = [
    ['id', id],
    ['outcome', history.length > 1 ? `${outcomeWord(outcome)}. History: ${history.join('; ')}` : outcomeWord(outcome)],
    ...Object.entries(fields).map(([name, value]): [string, string] => [
      name,
      short(typeof value === 'string' ? value : JSON.stringify(value)),
    ]),
  ];
  const others = record.requests.map(({ method, url, status, error }) => `${method} ${url}: ${error ?? status}`);
  const trial = record.forecasts[0]?.trials[0];
  return [
    finding('neutral', shortener(view, 400)(text || id)),
    { kind: 'facts', rows },
    ...section('Newest forecasts, before any calibration', forecastBlocks(record)),
    ...searches.flatMap((search) => searchBlocks(search, view)),
    ...(searches.length === 0 ? [paragraph('No search was recorded for it.')] : []),
    ...section('Other evidence', list(others)),
    ...(trial
      ? [
          {
            kind: 'command',
            why: "One trial's transcript:",
            command: commandLine('show', view.path, '--trial', String(trial.id)),
          } as const,
        ]
      : []),
  ];
}
