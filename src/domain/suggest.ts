import editDistance from 'damerau-levenshtein';

const MOST_LISTED = 24;

/** The sentence that fixes an unknown name: the nearest known one where it is close, else the list of them. */
export function suggest(unknown: string, known: readonly string[]): string {
  const typed = unknown.slice(0, 100).toLowerCase();
  const [nearest] = known
    .map((name) => ({ name, distance: editDistance(typed, name.toLowerCase()).steps }))
    .sort((a, b) => a.distance - b.distance);
  if (nearest && nearest.distance <= Math.max(1, typed.length / 3)) return `Did you mean "${nearest.name}"?`;
  if (known.length === 0) return 'There are none to choose from.';
  return `Use one of: ${known.slice(0, MOST_LISTED).join(', ')}${known.length > MOST_LISTED ? ', ...' : '.'}`;
}
