import { sha256 } from '../domain/hash.ts';

/** Random draws that depend on nothing but the key that they were made from. */
export interface Chance {
  /** From 0 up to 1. */
  uniform(): number;
  /** Mean 0, standard deviation 1. */
  normal(): number;
  pick<Item>(items: readonly Item[]): Item;
  shuffle<Item>(items: readonly Item[]): Item[];
}

/** Keyed draws, unlike one shared stream, do not depend on the order in which concurrent requests arrive. */
export function chanceFor(...key: unknown[]): Chance {
  let block = sha256(JSON.stringify(key));
  let used = 0;
  const uniform = (): number => {
    if (used === block.length) [block, used] = [sha256(block), 0];
    used += 8;
    return Number.parseInt(block.slice(used - 8, used), 16) / 2 ** 32;
  };
  return {
    uniform,
    normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()),
    pick: (items) => items[Math.floor(uniform() * items.length)] as (typeof items)[number],
    shuffle: (items) =>
      items
        .map((item) => ({ item, place: uniform() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
  };
}
