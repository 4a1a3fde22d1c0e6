import { fairnessAudit } from '../analysis/audits/fairness.ts';
import { leakageAudit } from '../analysis/audits/leakage.ts';
import type { Question } from '../domain/question.ts';
import type { Run } from '../domain/run.ts';
import type { Study } from '../domain/study.ts';
import type { Fairness } from '../evidence/fairness-findings.ts';
import type { Leakage } from '../evidence/leakage-findings.ts';
import type { Recording } from '../store/recording.ts';
import { lateTextOf } from './late-text.ts';
import { readingsOf } from './readings.ts';

export interface AuditSource {
  recording: Recording;
  runs: Run[];
  questions: Question[];
  study: Study;
  baseline: string;
}

/** The fairness and leakage audits, in one pass over the recording. */
export function auditEvidence({ recording, runs, questions, study, baseline }: AuditSource): {
  fairness: Fairness;
  leakage: Leakage;
} {
  const names = runs.map(({ config }) => config);
  const [fairness, leakage] = [fairnessAudit(names, baseline), leakageAudit(names, study)];
  for (const { evidence, ...question } of readingsOf(recording, runs, questions)) {
    fairness.add(question);
    leakage.add({ ...question, lateText: lateTextOf(recording, runs, question.question, evidence) });
  }
  return { fairness: fairness.findings(), leakage: leakage.findings() };
}
