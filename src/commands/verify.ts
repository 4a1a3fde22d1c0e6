import { DamagedRecordingError, InputError } from '../domain/errors.ts';
import { checkRecording, type Findings } from '../store/verify/check-recording.ts';

export interface VerifyOptions {
  /** The evidence digest or recording digest that the file must have, whole or as its first 12 or more digits. */
  expect?: string;
}

export interface Verification extends Findings {
  schemaVersion: 1;
  recording: string;
  /** Nothing is damaged, and any expected digest matches. */
  ok: boolean;
  expected: { digest: string; matches: 'evidence' | 'recording' | null } | null;
}

function digestIn(written: string): string {
  // A digest copied from a PDF may have been broken across lines.
  const digest = written
    .toLowerCase()
    .replace(/^\s*sha-?256[:=-]/, '')
    .replace(/\s/g, '');
  if (/^[0-9a-f]{12,64}$/.test(digest)) return digest;
  throw new InputError(
    `${JSON.stringify(written)} is not a digest. Give its 64 hexadecimal digits, or at least the first 12.`,
  );
}

/** Reads every row and body of a recording, and runs none of its content. Damage is reported, not thrown. */
export async function verify(recording: string, { expect }: VerifyOptions = {}): Promise<Verification> {
  const digest = expect === undefined ? undefined : digestIn(expect);
  const findings = checkRecording(recording);
  const matches = (['evidence', 'recording'] as const).find(
    (kind) => digest && findings[`${kind}Digest`]?.startsWith(digest),
  );
  const expected = digest ? { digest, matches: matches ?? null } : null;
  return {
    schemaVersion: 1,
    recording,
    ok: findings.faults === 0 && expected?.matches !== null,
    ...findings,
    expected,
  };
}

/** Copying gives rows new checksums, which would hide damage; so whatever copies a recording checks it first. */
export function requireIntact(recording: string): void {
  const [first] = checkRecording(recording).damage;
  if (first === undefined) return;
  throw new DamagedRecordingError(`${recording} is damaged, so nothing was written. ${first} Restore it from a copy.`);
}
