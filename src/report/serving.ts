import { counted } from '../domain/phrasing.ts';
import type { ServedIndex } from '../traffic/serve/evidence-server.ts';
import { type Block, note, paragraph } from './blocks.ts';

/** What `serve` says as it starts. A URL is a drawing, so that it is never wrapped. */
export function servingBlocks({ url, mode, questions }: ServedIndex): Block[] {
  const examples = Object.values(questions[0]?.baseUrls ?? {});
  return [
    paragraph(`Serving ${counted(questions.length, 'question')} at ${url}, in ${mode} mode.`),
    paragraph("Give a search client one question's base URL:"),
    { kind: 'drawing', lines: [`${url}/<question>/<provider>`, ...examples].map((line) => `  ${line}`) },
    note('GET / lists them all. Misses are printed here. Ctrl-C stops it.'),
  ];
}

export function viewingBlocks({ url }: { url: string }): Block[] {
  return [
    { kind: 'drawing', lines: [`The report is at ${url}`] },
    note('Reload it after a replay to see the new runs. Ctrl-C stops it.'),
  ];
}
