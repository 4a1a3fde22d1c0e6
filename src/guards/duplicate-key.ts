import { block, type Verdict } from './policy.ts';

function endOfString(json: string, start: number): number {
  let at = start + 1;
  while (at < json.length && json[at] !== '"') at += json[at] === '\\' ? 2 : 1;
  return at;
}

/** The first key that one object of valid JSON text holds twice, however it is escaped. */
function duplicateKey(json: string): string | undefined {
  const open: Set<string>[] = [];
  let lastString = '';
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '{') open.push(new Set());
    else if (character === '}') open.pop();
    else if (character === '"') {
      const start = at;
      at = endOfString(json, start);
      lastString = json.slice(start, at + 1);
    } else if (character === ':') {
      const key: string = JSON.parse(lastString);
      if (open.at(-1)?.has(key)) return key;
      open.at(-1)?.add(key);
    }
  }
  return undefined;
}

/** Parsers disagree on which of two equal keys wins, so the value that was checked may not be the one that is used. */
export function refuseDuplicateKey(json: string | undefined): Verdict | undefined {
  const key = json === undefined ? undefined : duplicateKey(json);
  return key === undefined
    ? undefined
    : block(`the JSON holds the key ${JSON.stringify(key.slice(0, 80))} twice. Send each key once.`);
}
