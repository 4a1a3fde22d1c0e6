import * as z from 'zod';
import type { GuardDecision } from '../domain/guard.ts';
import type { Run } from '../domain/run.ts';
import { groupBy } from '../scoring/group-by.ts';

const count = z.number().int().min(0);

/** What each configuration's guards did. Each request, tool call or document counts every time that it was judged. */
export const guardFindingsSchema = z.object({
  rows: z.array(
    z.object({
      config: z.string(),
      /** `warden` stands for calls to which no policy objected. */
      policy: z.string(),
      mode: z.enum(['enforce', 'shadow']),
      allowed: count,
      flagged: count,
      /** In shadow mode, those that it would have blocked. */
      blocked: count,
    }),
  ),
  warnings: z.array(z.string()),
});

export type GuardFindings = z.infer<typeof guardFindingsSchema>;

/** How a decision's reason begins when the guard broke and so failed closed. */
export const GUARD_FAILED = 'the guard failed';

function warningsFor(config: string, decisions: GuardDecision[]): string[] {
  if (decisions.length === 0) return [`The guards of ${config} judged nothing: no call or document reached them.`];
  const failures = decisions.filter(({ reason }) => reason.startsWith(GUARD_FAILED));
  return [...groupBy(failures, ({ policy }) => policy)].map(
    ([policy, all]) =>
      `The guard ${policy} of ${config} failed ${all.length === 1 ? 'once' : `${all.length} times`}, so its blocks ` +
      `are not all judgements. First, ${all[0]?.reason}`,
  );
}

/** Null where no run has guards. */
export function auditGuards(
  recording: { trials: { decisions(trial: number): GuardDecision[] } },
  runs: Run[],
): GuardFindings | null {
  const guarded = runs.filter(({ factors }) => factors.guards !== null);
  if (guarded.length === 0) return null;
  const findings: GuardFindings = { rows: [], warnings: [] };
  for (const { config, trials, id } of guarded) {
    // A run that was not stored has no log to read.
    if (id === 0) continue;
    const decisions = trials.flatMap((trial) => recording.trials.decisions(trial.id));
    for (const group of groupBy(decisions, ({ policy, enforced }) => `${enforced} ${policy}`).values()) {
      const total = (wanted: string): number => group.filter(({ outcome }) => outcome === wanted).length;
      const [{ policy = '', enforced = true } = {}] = group;
      const counts = { allowed: total('allow'), flagged: total('flag'), blocked: total('block') };
      findings.rows.push({ config, policy, mode: enforced ? 'enforce' : 'shadow', ...counts });
    }
    findings.warnings.push(...warningsFor(config, decisions));
  }
  return findings;
}
