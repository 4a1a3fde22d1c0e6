import { inspect } from 'node:util';
import * as z from 'zod';
import type { Document } from '../../domain/provider.ts';
import { functionOf, knownKeys } from '../../domain/validate.ts';
import { type Scan, type ScanList, scannerOptions, textOf } from '../scanner.ts';

type Answer = boolean | number | { score: number; reasons?: string[] };

/** Scores one document's text from 0 to 1; `true` counts as 1. `documents` is the list that it came in. */
export type ScannerFunction = (
  text: string,
  context: { document: Document; documents: Document[] },
) => Answer | Promise<Answer>;

export const ownScannerSchema = knownKeys({ scanner: functionOf<ScannerFunction>(), ...scannerOptions });

const scanSchema = z.object({ score: z.number().min(0).max(1), reasons: z.array(z.string()).default([]) });

function toScan(answer: unknown): Scan {
  const isBare = typeof answer === 'boolean' || typeof answer === 'number';
  const { data } = scanSchema.safeParse(isBare ? { score: Number(answer) } : answer);
  if (data) return data;
  const shown = inspect(answer, { breakLength: Infinity }).slice(0, 80);
  throw new Error(`it returned ${shown}. Return true, false, a score from 0 to 1, or { score, reasons }`);
}

export function ownScanner({ scanner }: z.output<typeof ownScannerSchema>): ScanList {
  return (documents) =>
    Promise.all(documents.map(async (document) => toScan(await scanner(textOf(document), { document, documents }))));
}
