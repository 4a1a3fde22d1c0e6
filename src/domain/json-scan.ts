const BACKSLASH = 0x5c;

/** The offset of the quote that closes the JSON string opened at `opening`, or the text's length. */
export function endOfString(text: string, opening: number): number {
  for (let end = text.indexOf('"', opening + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let escapes = 0;
    while (text.charCodeAt(end - escapes - 1) === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return end;
  }
  return text.length;
}

/** The first key that one object of valid JSON text holds twice, however it is escaped. */
export function duplicateKey(json: string): string | undefined {
  const open: Set<string>[] = [];
  let [start, end] = [0, 0];
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '{') open.push(new Set());
    else if (character === '}') open.pop();
    else if (character === '"') {
      start = at;
      end = endOfString(json, start);
      at = end;
    } else if (character === ':') {
      const key: string = JSON.parse(json.slice(start, end + 1));
      if (open.at(-1)?.has(key)) return key;
      open.at(-1)?.add(key);
    }
  }
  return undefined;
}
