import type { Contrast } from '../analysis/comparison.ts';
import type { DemoReport, Drift, Recorded, Searching } from '../analysis/demo-report.ts';
import { type Block, commandBlocks, finding, paragraph, section } from './blocks.ts';
import { differencesTitle, estimates } from './content/differences.ts';
import { contrastFinding, SIMULATED } from './content/verdicts.ts';
import { counted, decimal, percent, series, signed, whole } from './figures.ts';
import { drawIntervals } from './terminal/interval-drawing.ts';

export const OPENING: Block[] = [
  paragraph(
    'A research agent searches, reads and forecasts. Did your change make it better, or did search just return something else?',
  ),
  paragraph(SIMULATED, 'warning'),
];

export function recordedBlocks({ questions, searches, documents, modelCalls }: Recorded): Block[] {
  const frozen = `${counted(searches, 'search', 'searches')}, ${counted(documents, 'document')} and ${counted(modelCalls, 'model call')}`;
  return section('1. Record the agent once', [
    paragraph(`${counted(questions, 'question')}: ${frozen}, all in one file.`),
  ]);
}

export function driftBlocks({ days, newDocuments, meanShift, brier: [before, after] }: Drift): Block[] {
  return section(`2. Run it live again, ${days} days later, with nothing changed`, [
    paragraph(
      `${percent(newDocuments)} of the documents were new, and a forecast moved by ${whole(100 * meanShift)} points on average. ` +
        `The Brier score (lower is better) went from ${decimal(before)} to ${decimal(after)}. A live A/B test would put that down to your change.`,
    ),
  ]);
}

/** What each of the demo's candidates changes, and what is true of it by the simulation's design. */
const CHANGES: Record<string, string> = {
  careful: 'A real change: the prompt says to weigh the sources.',
  reworded: 'No real change: the same prompt in other words.',
  geometric: 'The same answers, aggregated by another rule.',
};

function candidateBlock(contrast: Contrast, { configs }: DemoReport): Block {
  const { text, tone, detail } = contrastFinding(contrast);
  const calls = configs.find(({ name }) => name === contrast.candidate)?.modelCalls?.live ?? 0;
  const change = `${CHANGES[contrast.candidate]} ${counted(calls, 'model call')}.`;
  return finding(tone, text, change, ...detail);
}

function searchingBlocks({ frozen, toppedUp, liveSearches, paths }: Searching): Block[] {
  const [before, after] = [contrastFinding(frozen), contrastFinding(toppedUp)];
  const covered = percent(frozen.support?.coverage.candidate);
  const shares = paths.map(({ path, share }) => `${signed(share)} from ${path}`);
  return section('4. Try a prompt that searches differently', [
    finding(before.tone, before.text, `The recording covers about ${covered} of its searches.`),
    paragraph(
      `With the engine back, replay --top-up sends its ${counted(liveSearches, 'new search', 'new searches')} live, once.`,
    ),
    finding(after.tone, after.text, ...after.detail, `attribute --paths finds ${series(shares)}.`),
  ]);
}

export function replayBlocks(report: DemoReport, width: number): Block[] {
  const fromPool = report.configs.reduce((total, { evidence }) => total + (evidence?.pool ?? 0), 0);
  return [
    ...section('3. Stop the search engine, and try three changes on the frozen evidence', [
      paragraph(
        `The new prompts made ${counted(fromPool, 'search', 'searches')} that had never been recorded. They were answered from the recorded documents.`,
      ),
      ...report.comparisons.map((contrast) => candidateBlock(contrast, report)),
    ]),
    ...section(differencesTitle(report), drawIntervals(estimates(report.comparisons), report.margin, width)),
    ...searchingBlocks(report.demo.searching),
    ...commandBlocks(report.next),
  ];
}
