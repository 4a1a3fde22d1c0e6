/** Without the Markdown fence round text that was pasted from a chat. Its lines keep their numbers. */
export function unfenced(text: string): string {
  if (!/^\s*```/.test(text) || !text.trimEnd().endsWith('\n```')) return text;
  return text.trimEnd().slice(0, -3).replace(/```.*/, '');
}
