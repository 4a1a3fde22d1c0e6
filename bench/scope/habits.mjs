// Model-written rewordings of a query. Each stands for one agent's habit, and keeps what the query asks for.

const ASKS = /^(?:(?:in|at|on|to|for|from|by|of) )?(?:who|whom|whose|what|which|when|where|why|how)\b/i;
const isQuestion = (query) => ASKS.test(query.trim()) || /\?\s*$/.test(query);
const bare = (query) => query.trim().replace(/\s*\?$/, '');
const sentence = (query) => bare(query).replace(/\.$/, '') + (isQuestion(query) ? '?' : '.');
const hash = (text) => [...text].reduce((sum, char) => (sum * 31 + char.codePointAt(0)) % 1000003, 7);
const pick = (query, options) => options[hash(query) % options.length];
const rewrite = (query, rules) => rules.reduce((text, [from, to]) => text.replace(from, to), query.trim());

// Quoted titles, bracketed qualifiers and runs of capitalised words move as one piece.
const PIECE = /"[^"]+"\S*|\([^)]+\)\S*|\p{Lu}\S*(?: (?:(?:of|the|and|de|van|von|&) )*\p{Lu}\S*)*|\S+/gu;
const pieces = (query) => {
  const text = bare(query);
  const opener = text.match(ASKS)?.[0] ?? '';
  return [opener, ...(text.slice(opener.length).match(PIECE) ?? [])].filter(Boolean);
};
const isName = (piece) => /^["\p{Lu}]/u.test(piece) && !ASKS.test(piece) && !/^(?:The|A|In|Is|Are|Was)$/.test(piece);

const namesFirst = (query) => {
  const parts = pieces(query);
  return [...parts.filter(isName), ...parts.filter((part) => !isName(part))].join(' ');
};
const tailFirst = (query) => {
  const found = pieces(query);
  const parts = found.length > 1 ? found : bare(query).split(/\s+/);
  const lastName = parts.findLastIndex(isName);
  const cut = lastName === parts.length - 1 || lastName < 0 ? parts.length - 1 : lastName + 1;
  return [...parts.slice(cut), ...parts.slice(0, cut)].join(' ');
};

// The patterns are lower-case, apart from question openers, so that names are left alone.
const SYNONYMS = {
  'place of birth': 'birthplace',
  'place of death': 'death place',
  'date of birth': 'birth date',
  'shares border with': 'borders',
  'named after': 'named for',
  'award received': 'awards won',
  film: 'movie',
  movie: 'film',
  films: 'movies',
  located: 'situated',
  founded: 'established',
  began: 'started',
  performer: 'artist',
  author: 'writer',
  spouse: 'married to',
  band: 'group',
  company: 'firm',
  bought: 'acquired',
  died: 'passed away',
  die: 'pass away',
  largest: 'biggest',
  wrote: 'authored',
  child: 'children',
  song: 'track',
  sibling: 'brother or sister',
  famous: 'well-known',
  created: 'made',
  'educated at': 'studied at',
  show: 'series',
};
const SYNONYM = new RegExp(`(?<![\\p{L}-])(?:${Object.keys(SYNONYMS).join('|')})(?![\\p{L}-])`, 'gu');
const GRAMMAR = [
  [/^([^?]+) place of birth$/, 'Where was $1 born?'],
  [/^([^?]+) place of death$/, 'Where did $1 die?'],
  [/^([^?]+) located in the administrative territorial entity$/, 'Which administrative area is $1 located in?'],
  [/^(\p{Lu}\S*(?: \p{Lu}\S*)*) (father|mother|spouse|child|sibling|performer|producer|author)$/u, "$1's $2"],
  [/^(\p{Lu}\S*(?: \p{Lu}\S*)*) (capital|country|director|developer|record label)$/u, '$2 of $1'],
  [/^[Ww]ho (?:is|was) the founder of /, 'Who founded '],
  [/^[Ww]ho (?:is|was) the (?:author|writer) of /, 'Who wrote '],
  [/^(?:[Ii]n w|[Ww])(?:hat|hich) year (did|was) /, 'When $1 '],
  [/^[Ii]n what /, 'In which '],
  [/^[Ww]hat (country|county|city|state|team|company|language|record label) /, 'Which $1 '],
  [/^([Ww]ho|[Ww]hat|[Ww]here) is /, "$1's "],
  [/ the (actor|actress|person|singer) that /g, ' the $1 who '],
  [/ the (country|company|band|city|film) which /g, ' the $1 that '],
  [/^([^()]+) \(([^()]+)\)$/, '$1, the $2'],
];

export const QUERIES = {
  'reordered names first': namesFirst,
  'reordered tail first': tailFirst,
  'padded with the source': (query) => `${bare(query)} Wikipedia`,
  'padded with a search verb': (query) => `search for ${query.trim()}`,
  'padded with keywords': (query) => `${bare(query)} facts details overview`,
  'padded as a lookup': (query) => `${isQuestion(query) ? 'Find out' : 'Find information about'} ${bare(query)}`,
  'padded politely': (query) => `Can you please tell me ${isQuestion(query) ? '' : 'about '}${bare(query)}?`,
  'padded with varying fillers': (query) =>
    pick(query, ['information on #', '# explained', 'look up #', '# background information', 'details about #'])
      .split('#')
      .join(bare(query)),
  'padded by thinking aloud': (query) => `To answer the question, I first need to look up the following: ${query}`,
  'padded with instructions': (query) =>
    `I am looking for reliable information on this: ${sentence(query)} Please return the most relevant passages.`,
  'padded for details': (query) => `tell me more details regarding ${query}`,
  'padded for a summary': (query) => `${query} overview summary`,
  'padded for updates': (query) => `recent updates on ${query}`,
  'padded for an explanation': (query) => `${query} explained`,
  'paraphrased with synonyms': (query) => query.trim().replace(SYNONYM, (word) => SYNONYMS[word]),
  'paraphrased in grammar': (query) => rewrite(query, GRAMMAR),
};

export const TOPIC_QUERIES = {
  'reordered place last': (subject, words) => subject.replace(/^(\S+) (.+)$/, `$2 ${words[0]} $1`),
  'padded as a request': (subject, words) => `Please find any available information about ${subject} ${words[0]}`,
  'paraphrased with varying synonyms': (subject, words) => `${subject} ${pick(subject + words[0], words.slice(1))}`,
  'paraphrased as a noun phrase': (subject, words) => `${words[0]} for the ${subject}`,
  'paraphrased with a possessive': (subject, words) => `the ${subject}'s ${words[0]} and ${words[1]}`,
};
