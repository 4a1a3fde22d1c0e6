import type { Run } from '../../domain/run.ts';
import type { Recording } from '../recording.ts';

/**
 * The questions whose evidence is not what a run cites. Evidence may have been `added` since; but where the run itself
 * was served every answer that there is now, nothing was added, and it has been `altered`.
 */
export function changedEvidence(recording: Recording, run: Run): { added: string[]; altered: string[] } {
  const unseen = recording.sql.statement(
    `SELECT 1 FROM exchanges
     WHERE question = :question AND sample = '' AND kind <> 'token' AND failure IS NULL AND id NOT IN
       (SELECT exchange FROM requests WHERE exchange NOT NULL AND trial IN (SELECT value FROM json_each(:trials)))`,
  );
  const changed = new Map<string, number[]>();
  for (const [question, { evidenceDigest }] of run.citations) {
    if (recording.questionDigest(question) !== evidenceDigest) changed.set(question, []);
  }
  for (const { id, question } of run.trials) changed.get(question)?.push(id);
  const found: { added: string[]; altered: string[] } = { added: [], altered: [] };
  for (const [question, trials] of changed) {
    found[unseen.get({ question, trials: JSON.stringify(trials) }) ? 'added' : 'altered'].push(question);
  }
  return found;
}
