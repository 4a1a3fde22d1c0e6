const MONTH =
  '(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)';
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`;

/** The parts of a date or a time, as programs write them. */
const PART = [
  String.raw`\d{4}-\d\d(?:-\d\d)?T?`,
  String.raw`\d{1,4}[/.-]\d\d?[/.-]\d{1,4}`,
  String.raw`\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[AaPp][Mm])?(?:Z|[+-]\d\d:?\d\d| [A-Z]{3,4}\b(?![+-]))?`,
  String.raw`GMT[+-][\d:]+(?: \([^)]*\))?`,
  String.raw`\b(?:${DAY} (?:of )?${MONTH}|${MONTH}(?: ${DAY})?)\b`,
  String.raw`\b(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?\b`,
  String.raw`\b\d\d?\.? \p{L}+ 20\d\d\b`,
  String.raw`\d{4}年\d\d?月\d\d?日`,
  String.raw`\b(?:1\d{9}(?:\d{3})?(?:\.\d+)?|20\d{6}|20\d\d)\b`,
].join('|');
const TIME = new RegExp(`(?:${PART})(?:[ ,]{0,2}(?:${PART}))*`, 'gu');

/** The text with each date and time in it replaced by one mark. */
export function timeless(text: string): string {
  return text.replace(TIME, '\0');
}
