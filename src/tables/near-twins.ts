import { shown, type Table } from './table.ts';

/** "Rates" and "rates." stay two names, which splits what was meant as one, so the user is told. */
export function warnOfNearTwins(table: Table, what: string, names: Iterable<string>): void {
  const firstSpelling = new Map<string, string>();
  for (const name of new Set(names)) {
    const plain = name
      .normalize('NFKC')
      .toLowerCase()
      .replace(/\s|\.$/g, '');
    const twin = firstSpelling.get(plain);
    if (twin === undefined) firstSpelling.set(plain, name);
    else {
      table.warnings.push(
        `${table.name}: ${shown(twin)} and ${shown(name)} count as two ${what}. If they are one, spell them alike.`,
      );
      return;
    }
  }
}
