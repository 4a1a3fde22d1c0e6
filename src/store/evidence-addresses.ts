import type { Recording } from './recording.ts';

/** Somewhere that evidence came from. A search or page fetch keeps its path; other evidence has only its origin. */
export interface EvidenceAddress {
  provider: string | null;
  address: string;
}

export function evidenceAddresses({ sql }: Recording): EvidenceAddress[] {
  // The first slash after "https://" ends the origin.
  const query = `
    SELECT DISTINCT provider,
      CASE kind WHEN 'http' THEN substr(url, 1, instr(substr(url, 9), '/') + 7)
                ELSE substr(url, 1, instr(url || '?', '?') - 1) END AS address
    FROM exchanges WHERE kind <> 'model' ORDER BY 1, 2`;
  return sql.statement(query).all() as EvidenceAddress[];
}
