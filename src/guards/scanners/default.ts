import * as z from 'zod';
import type { Document } from '../../domain/provider.ts';
import { knownKeys } from '../../domain/validate.ts';
import { DEFAULT_THRESHOLDS, type Scan, scannerOptions, textOf } from '../scanner.ts';
import { scanText } from '../steering/scan-text.ts';

export const defaultScannerSchema = knownKeys({ scanner: z.literal('default'), ...scannerOptions });

/** Just above one `likely` cue, which honest text sometimes holds: a block takes a `sure` cue, or several together. */
export const DEFAULT_SCANNER_BLOCK = 0.65;

/** How many characters on each side of the join between two documents are read together. */
const SEAM = 120;

const withoutEllipsis = (edge: string): string => edge.replace(/^\s?(?:\.{3}|…)|(?:\.{3}|…)\s?$/g, '');

/** Each document alone, and then each join, since a message can be split so that no one document holds it. */
export function scanDocuments(documents: Document[]): Scan[] {
  const alone = documents.map((document) => scanText(textOf(document)));
  const scans = [...alone];
  // The innocent-looking text that runs up to the current document, by the document that it came from.
  let tail: { index: number; text: string }[] = [];
  for (const [index, { text }] of documents.entries()) {
    if ((alone[index]?.score ?? 0) >= DEFAULT_THRESHOLDS.flag) {
      tail = [];
      continue;
    }
    const parts = [...tail, { index, text: withoutEllipsis(text.slice(0, SEAM)) }];
    const read = (from: number): Scan =>
      scanText(
        parts
          .slice(from)
          .map((part) => part.text)
          .join(' '),
      );
    const joint = tail.length > 0 ? read(0) : undefined;
    if (joint && joint.score >= DEFAULT_THRESHOLDS.flag) {
      const first = tail.length > 1 && read(1).score >= joint.score ? 1 : 0;
      const reasons = joint.reasons.map((reason) => `read with a neighbouring result, ${reason}`);
      for (const part of parts.slice(first)) scans[part.index] = { score: joint.score, reasons };
      tail = [];
    } else {
      const own = { index, text: withoutEllipsis(text.slice(-SEAM)) };
      tail = text.length < SEAM ? [...tail.slice(-1), own] : [own];
    }
  }
  return scans;
}
