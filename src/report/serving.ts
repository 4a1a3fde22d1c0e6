import { counted } from '../domain/phrasing.ts';
import type { ServedIndex } from '../traffic/serve/evidence-server.ts';
import type { Block } from './blocks.ts';

/** What `serve` says as it starts. A URL is a drawing, so that it is never wrapped. */
export function servingBlocks({ url, mode, questions }: ServedIndex): Block[] {
  const examples = Object.values(questions[0]?.baseUrls ?? {});
  return [
    { kind: 'text', text: `Serving ${counted(questions.length, 'question')} at ${url}, in ${mode} mode.` },
    { kind: 'text', text: "Give a search client one question's base URL:" },
    { kind: 'drawing', lines: [`${url}/<question>/<provider>`, ...examples].map((line) => `  ${line}`) },
    { kind: 'text', text: 'GET / lists them all. Misses are printed here. Ctrl-C stops it.', tone: 'quiet' },
  ];
}
