import { BudgetError, messageOf } from '../domain/errors.ts';
import type { Document } from '../domain/provider.ts';
import type { ActivePolicy, Log } from './admit.ts';
import { caller } from './call.ts';
import { GUARD_FAILED } from './findings.ts';
import { outcomeOf, type Scan, type Scanner, textOf } from './scanner.ts';

export interface ActiveScanner extends Scanner {
  enforced: boolean;
}

const ALLOWED_SOURCE = { outcome: 'allow', reason: 'its source is allowed.' } as const;

function bySource(policy: ActivePolicy, documents: Document[], log: Log): Document[] {
  const { name, enforced, checkDocument } = policy;
  if (!checkDocument) return documents;
  return documents.filter((document) => {
    const verdict = checkDocument(document);
    const said = verdict ? { ...verdict, text: textOf(document) } : ALLOWED_SOURCE;
    log({ policy: name, enforced, subject: document.url, ...said });
    return !(verdict?.outcome === 'block' && enforced);
  });
}

async function byText(scanner: ActiveScanner, documents: Document[], log: Log): Promise<Document[]> {
  const { name: policy, enforced } = scanner;
  let scans: Scan[] = [];
  let failure = '';
  try {
    scans = await caller.run({ guard: true }, scanner.scan, documents);
  } catch (error) {
    if (error instanceof BudgetError) throw error;
    failure = `${GUARD_FAILED}, which blocks the whole list: ${messageOf(error)}`;
  }
  return documents.filter((document, index) => {
    const scan = scans[index];
    const outcome = scan ? outcomeOf(scan, scanner) : 'block';
    const reason = scan ? scan.reasons.join('; ') || `scored ${scan.score}` : failure;
    const text = outcome === 'allow' ? {} : { text: textOf(document) };
    log({ policy, outcome, enforced, subject: document.url, reason, ...(scan && { score: scan.score }), ...text });
    return !(outcome === 'block' && enforced);
  });
}

/** The same document objects, less those withheld. Each guard sees only what the ones before it let through. */
export async function screen(
  guards: { policies: ActivePolicy[]; scanners: ActiveScanner[] },
  documents: Document[],
  log: Log,
): Promise<Document[]> {
  let kept = documents;
  for (const policy of guards.policies) kept = bySource(policy, kept, log);
  // What a guard fetches for itself is not scanned, or a scanner that searches would never end.
  if (caller.getStore()?.guard) return kept;
  for (const scanner of guards.scanners) if (kept.length > 0) kept = await byText(scanner, kept, log);
  return kept;
}
