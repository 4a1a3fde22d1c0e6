export const EXIT = { done: 0, gateFailed: 1, usage: 2, untrusted: 3, interrupted: 130 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** A failure that the user can act on. Its message names the place and the fix; the CLI prints no stack for it. */
export class SamefactsError extends Error {
  override readonly name: string = 'SamefactsError';
  readonly exitCode: ExitCode = EXIT.usage;
}

/** A file, option or argument that cannot be used as it is. */
export class InputError extends SamefactsError {
  override readonly name: string = 'InputError';
}

/** A recording whose content is not what was written. */
export class DamagedRecordingError extends SamefactsError {
  override readonly name = 'DamagedRecordingError';
  override readonly exitCode = EXIT.untrusted;
}

/** The caller's signal fired. Finished exchanges are kept, and the same call resumes. */
export class InterruptedError extends SamefactsError {
  override readonly name = 'InterruptedError';
  override readonly exitCode = EXIT.interrupted;
}

/** A ceiling on tokens or money was reached. The run stops, and the same call resumes. */
export class BudgetError extends SamefactsError {
  override readonly name = 'BudgetError';
}

/** `--max-cost` was reached, which leaves no result to trust. */
export class CostCapError extends BudgetError {
  override readonly exitCode = EXIT.untrusted;
}

/** The text of anything thrown; some SDKs reject with a string or a plain object. */
export function messageOf(thrown: unknown): string {
  if (thrown instanceof Error) return thrown.message || (thrown as NodeJS.ErrnoException).code || thrown.name;
  if (typeof thrown !== 'object' || thrown === null) return String(thrown);
  try {
    return JSON.stringify(thrown);
  } catch {
    return Object.prototype.toString.call(thrown);
  }
}
