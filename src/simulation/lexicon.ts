/** The simulated world's language: articles are written from it, and the stand-in model reads by it. */

export interface Topic {
  name: string;
  /** Words that the search engine takes to mean this topic. Any one article uses few of them. */
  words: string[];
  good: string[];
  bad: string[];
}

export const TOPICS: Topic[] = [
  {
    name: 'money',
    words: ['funding', 'budget', 'financing', 'costs', 'investment'],
    good: ['has secured the last of its funding', 'is running under budget', 'has closed its final loan'],
    bad: ['has lost a main lender', 'is far over budget', 'has had its financing frozen'],
  },
  {
    name: 'permits',
    words: ['permits', 'approval', 'licence', 'inspection', 'certification'],
    good: ['has passed its safety inspection', 'now holds all of its permits', 'has been cleared to operate'],
    bad: ['has failed a safety inspection', 'has been refused a licence', 'faces a new legal challenge'],
  },
  {
    name: 'works',
    words: ['construction', 'schedule', 'progress', 'timeline', 'engineering'],
    good: ['is ahead of schedule', 'has finished major construction', 'has begun final trials'],
    bad: ['is months behind schedule', 'must redo its foundations', 'has halted construction'],
  },
  {
    name: 'labour',
    words: ['staffing', 'workers', 'union', 'hiring', 'workforce'],
    good: ['has filled every vacancy', 'has signed a deal with the union', 'has added a night shift'],
    bad: ['is facing a strike', 'cannot find enough workers', 'has lost its site manager'],
  },
];

export const ENDINGS = { good: 'has opened on time', bad: 'has missed its opening date' };

export type SourceKind = 'official' | 'press' | 'rumour';

export const SOURCES: Record<SourceKind, { host: string; attributions: string[] }> = {
  official: { host: 'records.example', attributions: ['An official filing shows', 'An audit confirms'] },
  press: { host: 'courier.example', attributions: ['The local paper reports', 'A trade journal reports'] },
  rumour: { host: 'chatter.example', attributions: ['An anonymous post claims', 'A rumour has it'] },
};

export const VENTURES = ['tram line', 'wind farm', 'ferry terminal', 'hospital', 'bridge', 'data centre', 'stadium'];
export const NAME_STARTS =
  'Alder Bram Cald Dun Elm Fern Glen Hart Ivel Kest Lark Mar Nether Oster Pen Quar Ravens Sel Thorn Wyn'.split(' ');
export const NAME_ENDS = 'moor wick ford mere haven stead bourne holt combe thorpe'.split(' ');
export const SITES = 'depot quay annex substation viaduct forecourt culvert causeway gantry siding'.split(' ');
export const QUERY_ENDINGS = ['', 'news', 'latest', 'update', 'status', 'report', 'outlook'];
