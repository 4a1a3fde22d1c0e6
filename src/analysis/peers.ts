import { againstPeers } from '../kinds/log-scores.ts';
import { mean } from '../scoring/moments.ts';
import type { ScoredRun } from './scored-run.ts';

/** Sets each peer score against those of the `field` that answered the question. A lone answer has none. */
export function scoreAgainstPeers(scoredRuns: readonly ScoredRun[], field: readonly ScoredRun[]): void {
  const byQuestion = new Map<string, number[]>();
  for (const { question, scores } of field.flatMap(({ lines }) => [...lines.values()])) {
    if (scores.peer) byQuestion.set(question.id, [...(byQuestion.get(question.id) ?? []), mean(scores.peer)]);
  }
  for (const line of scoredRuns.flatMap(({ lines }) => [...lines.values()])) {
    const all = byQuestion.get(line.question.id) ?? [];
    line.peers = all.length;
    if (all.length < 2) delete line.scores.peer;
    else if (line.scores.peer)
      line.scores.peer = line.scores.peer.map((own) => againstPeers(own, mean(all), all.length));
  }
}

/** What a difference between two sides' own scores comes to in this metric. */
export function differenceScale(metric: string, peers: number): number {
  return metric === 'peer' ? againstPeers(1, 0, Math.max(2, peers)) : 1;
}
