export function whole(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** "1 question", "2,000 questions". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${whole(count)} ${count === 1 ? noun : plural}`;
}

/** "a", "a and b", "a, b and c". */
export function series(words: readonly string[]): string {
  return words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} and ${words.at(-1)}`;
}

/** "a, b, c and 4 more". */
export function firstFew(words: readonly string[], most = 3): string {
  return series(words.length > most ? [...words.slice(0, most), `${whole(words.length - most)} more`] : words);
}

/** Two significant digits, for a figure inside a sentence. */
export function roughly(value: number): string {
  return String(Number(value.toPrecision(2)));
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
