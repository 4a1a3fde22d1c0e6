/** Edits between two words, where swapping two neighbours counts as one. */
function editDistance(a: string, b: string): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? twoBack[j - 2] : undefined;
      const replace = (previous[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1);
      row.push(Math.min(replace, (previous[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1, (swapped ?? Infinity) + 1));
    }
    [twoBack, previous] = [previous, row];
  }
  return previous[b.length] ?? 0;
}

const MOST_LISTED = 24;

/** The sentence that fixes an unknown name: the nearest known one where it is close, else the list of them. */
export function suggest(unknown: string, known: readonly string[]): string {
  const typed = unknown.slice(0, 100).toLowerCase();
  const [nearest] = known
    .map((name) => ({ name, distance: editDistance(typed, name.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  if (nearest && nearest.distance <= Math.max(1, typed.length / 3)) return `Did you mean "${nearest.name}"?`;
  if (known.length === 0) return 'There are none to choose from.';
  return `Use one of: ${known.slice(0, MOST_LISTED).join(', ')}${known.length > MOST_LISTED ? ', ...' : '.'}`;
}
