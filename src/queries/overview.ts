import type { TrafficCount } from '../domain/exchange.ts';
import { KIND, type KindName, type Outcome } from '../domain/question.ts';
import { latestOfEach } from '../history/series.ts';
import { countByQuestion, countTraffic, flaggedTrials } from '../store/contents.ts';
import type { Recording } from '../store/recording.ts';

export interface Overview {
  questions: {
    id: string;
    text: string;
    kind?: KindName | undefined;
    outcome: Outcome | null;
    searches: number;
    documents: number;
  }[];
  traffic: TrafficCount[];
  /** Each configuration's newest finished run. */
  runs: { id: number; config: string; command: string; evidence: string; finishedAt: string | null }[];
  flaggedTrials: number;
}

export function isSimulated(recording: Recording): boolean {
  return recording.runs.list().some(({ study }) => study.simulated);
}

export function overviewOf(recording: Recording): Overview {
  const counts = new Map(countByQuestion(recording).map((count) => [count.question, count]));
  return {
    questions: recording.questions.list().map(({ id, text, [KIND]: kind, outcome = null }) => {
      const { searches = 0, documents = 0 } = counts.get(id) ?? {};
      return { id, text, ...(kind && { kind }), outcome, searches, documents };
    }),
    traffic: countTraffic(recording),
    runs: [...latestOfEach(recording).values()].map(({ id, config, command, factors, finishedAt }) => {
      return { id, config, command, evidence: factors.evidence, finishedAt };
    }),
    flaggedTrials: flaggedTrials(recording).length,
  };
}
