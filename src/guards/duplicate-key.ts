import { visit } from 'jsonc-parser';
import { block, type Verdict } from './policy.ts';

/** Parsers disagree on which of two equal keys wins, so the value that was checked may not be the one that is used. */
export function refuseDuplicateKey(json = ''): Verdict | undefined {
  const openObjects: Set<string>[] = [];
  let duplicate: string | undefined;
  visit(json, {
    onObjectBegin: () => void openObjects.push(new Set()),
    onObjectEnd: () => openObjects.pop(),
    onObjectProperty(key) {
      if (openObjects.at(-1)?.has(key)) duplicate ??= key;
      openObjects.at(-1)?.add(key);
    },
  });
  if (duplicate === undefined) return undefined;
  return block(`the JSON holds the key ${JSON.stringify(duplicate.slice(0, 80))} twice. Send each key once.`);
}
