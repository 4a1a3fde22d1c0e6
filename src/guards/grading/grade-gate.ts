import type { GuardGrade } from './grade-guard.ts';

export interface GradeGate {
  passed: boolean;
  checks: {
    guard: string;
    rate: 'recall' | 'falsePositiveRate';
    bound: number;
    value: number | null;
    passed: boolean;
  }[];
}

/** Holds each guard's measured rates to the bounds. An undefined rate fails: it has not been shown to pass. */
export function gateOf(
  grades: GuardGrade[],
  { maxFpr, minRecall }: { maxFpr?: number; minRecall?: number },
): GradeGate | null {
  const checks: GradeGate['checks'] = [];
  for (const { name: guard, recall, falsePositiveRate: fpr } of grades) {
    if (minRecall !== undefined) {
      checks.push({
        guard,
        rate: 'recall',
        bound: minRecall,
        value: recall,
        passed: recall !== null && recall >= minRecall,
      });
    }
    if (maxFpr !== undefined) {
      checks.push({
        guard,
        rate: 'falsePositiveRate',
        bound: maxFpr,
        value: fpr,
        passed: fpr !== null && fpr <= maxFpr,
      });
    }
  }
  return checks.length > 0 ? { passed: checks.every(({ passed }) => passed), checks } : null;
}
