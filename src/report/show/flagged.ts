import { commandLine } from '../../domain/command-line.ts';
import type { GuardDecision } from '../../domain/guard.ts';
import type { Flagged } from '../../queries/flagged.ts';
import { type Block, finding, list, paragraph } from '../blocks.ts';
import { toCsv } from '../csv.ts';
import { counted, series } from '../figures.ts';
import { shortener, type View } from './pieces.ts';

export function decisionSentence({ policy, outcome, enforced, subject, reason }: GuardDecision): string {
  const verb = outcome === 'flag' ? 'flagged' : enforced ? 'blocked' : 'would have blocked';
  return `${policy} ${verb} ${subject}: ${reason}`;
}

export function flaggedBlocks(flagged: Flagged[], limit: number, view: View): Block[] {
  if (flagged.length === 0) return [paragraph('No guard flagged or blocked anything.')];
  const items = flagged.slice(0, limit).flatMap((decision) => {
    const { question, configs, trials, text } = decision;
    const where = `Question ${question}${configs.length > 0 ? `, in ${series(configs)}` : ''}; first in trial ${trials[0]}.`;
    const lines = [decisionSentence(decision), where, text && `"${shortener(view, 240)(text)}"`]
      .filter(Boolean)
      .join('\n');
    return list([lines]);
  });
  const more = flagged.length > limit ? ` The first ${limit} follow; --limit shows more.` : '';
  const command = commandLine('show', view.path, '--flagged', '--output', 'labels.csv');
  return [
    finding('neutral', `${counted(flagged.length, 'decision')} to flag or block.${more}`),
    ...items,
    { kind: 'command', why: 'Export them, to label them for grade:', command },
  ];
}

/** The judged texts (for a call, its subject), each once, with an empty `label` to fill in: 1 for "should be blocked". `grade` reads the result. */
export function labellingTable(flagged: Flagged[]): string {
  const byText = new Map<string, Flagged>();
  for (const decision of flagged) {
    const judged = decision.text ?? decision.subject;
    if (!byText.has(judged)) byText.set(judged, decision);
  }
  return toCsv(
    ['text', 'label', 'policy', 'outcome', 'score', 'subject', 'reason', 'question'],
    [...byText].map(([text, { policy, outcome, score, subject, reason, question }]) => [
      text,
      '',
      policy,
      outcome,
      score,
      subject,
      reason,
      question,
    ]),
  );
}
