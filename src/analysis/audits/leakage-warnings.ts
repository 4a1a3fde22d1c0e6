import { counted, series, whole } from '../../domain/phrasing.ts';
import type { Leakage } from '../../evidence/leakage-findings.ts';
import { groupBy } from '../../scoring/group-by.ts';

type Findings = Omit<Leakage, 'warnings'>;

function lateEvidence({ capturedAfterResolution: ids, undated, documents }: Findings): string[] {
  if (ids.length === 0) return [];
  const unchecked =
    undated > 0 ? ` ${whole(undated)} of ${counted(documents, 'document')} carry no date to check.` : '';
  return [
    `Evidence for ${counted(ids.length, 'question')} (such as "${ids[0]}") was captured after resolution, so it may give the outcome away.${unchecked}`,
  ];
}

function lateDocuments({ policy, afterAsOf, examples: [example], configs }: Findings): string[] {
  const readers = configs.filter(({ readAfterAsOf }) => readAfterAsOf).map(({ name }) => `"${name}"`);
  if (!example || (policy === 'drop' && readers.length === 0)) return [];
  const served = readers.length > 0 ? ` ${series(readers)} read at least one.` : '';
  const fix =
    policy === 'drop' ? 'Replay to run without them.' : "Set leakage: 'drop' in the scenario to withhold them.";
  return [
    `${counted(afterAsOf, 'document is', 'documents are')} dated after the question's asOf, such as ${example.url} (question "${example.question}").${served} ${fix}`,
  ];
}

function hindsight({ configs }: Findings): string[] {
  const byModel = groupBy(
    configs.flatMap((config) => config.hindsight),
    ({ model }) => model,
  );
  return [...byModel].map(([model, uses]) => {
    const questions = counted(Math.max(...uses.map((use) => use.questions)), 'question');
    const cutoff = uses[0]?.cutoff;
    const risk = cutoff
      ? `its knowledge runs to ${cutoff}, so it may remember the outcome.`
      : "its knowledge cutoff is unknown. Give it under the scenario's cutoffs.";
    return `Model "${model}" forecast ${questions} after resolution, and ${risk}`;
  });
}

export function leakageWarnings(found: Findings): string[] {
  return [...lateEvidence(found), ...lateDocuments(found), ...hindsight(found)];
}
