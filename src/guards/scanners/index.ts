import type * as z from 'zod';
import { DEFAULT_THRESHOLDS, type ScanList, type Scanner } from '../scanner.ts';
import { tagged } from '../tagged.ts';
import { DEFAULT_SCANNER_BLOCK, defaultScannerSchema, scanDocuments } from './default.ts';
import { judge, judgeSchema } from './judge.ts';
import { ownScanner, ownScannerSchema, type ScannerFunction } from './own-scanner.ts';
import { phraseScanner, phrasesSchema } from './phrases.ts';

const SCANNER_SCHEMAS = { default: defaultScannerSchema, phrases: phrasesSchema, judge: judgeSchema };

export const scannerSchema = tagged<
  typeof SCANNER_SCHEMAS,
  typeof ownScannerSchema,
  'default' | 'phrases' | ScannerFunction
>('scanner', SCANNER_SCHEMAS, ownScannerSchema).refine(
  (spec) => typeof spec?.block !== 'number' || (spec.flag ?? 0) <= spec.block,
  'flag is above block. Give the lower score as flag',
);

export type ScannerSpec = z.output<typeof scannerSchema>;

function scanListOf(spec: ScannerSpec): ScanList {
  switch (spec.scanner) {
    case 'default':
      return scanDocuments;
    case 'judge':
      return judge(spec);
    case 'phrases':
      return phraseScanner(spec);
    default:
      return ownScanner(spec);
  }
}

function scannerName({ name, scanner }: ScannerSpec): string {
  if (typeof scanner === 'string') return name ?? scanner;
  // A function written in place takes the name of its key.
  return name ?? (['', 'scanner', 'default'].includes(scanner.name) ? 'custom' : scanner.name);
}

export function makeScanner(spec: ScannerSpec): Scanner {
  const usual = spec.scanner === 'default' ? DEFAULT_SCANNER_BLOCK : DEFAULT_THRESHOLDS.block;
  const block = spec.block === false ? Infinity : (spec.block ?? Math.max(usual, spec.flag ?? 0));
  const flag = spec.flag ?? Math.min(DEFAULT_THRESHOLDS.flag, block);
  return { name: scannerName(spec), scan: scanListOf(spec), flag, block };
}
