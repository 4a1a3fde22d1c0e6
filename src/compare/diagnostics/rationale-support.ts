import type { Trial } from '../../domain/run.ts';
import { mean, sum } from '../../scoring/moments.ts';
import { pageOf, urlsIn, withoutUrls } from './citations.ts';
import type { RationaleSupport } from './diagnostics.ts';
import { type Bag, bagOf, jaccard, tfidfCosines } from './overlap.ts';

/** A served document, read once for all the trials that saw it. */
export interface Source {
  words: Bag;
  /** Its own page, and those that its text links to. */
  pages: string[];
}

export interface Support {
  /** Null where no document was served. */
  overlap: { tfidf: number; jaccard: number } | null;
  cited: number;
  unserved: string[];
}

const MOST_LISTED = 5;

export function sourceOf(url: string, text: string): Source {
  return { words: bagOf(withoutUrls(text)), pages: [url, ...urlsIn(text)].map(pageOf) };
}

const highest = (values: number[]): number => values.reduce((a, b) => Math.max(a, b));

/** Holds a rationale, and the URLs in it and in `details.sources`, against what was served. `given` may be cited too. */
export function supportOf(trial: Pick<Trial, 'rationale' | 'details'>, sources: Source[], given: string): Support {
  const listed = Array.isArray(trial.details?.sources) ? trial.details.sources : [];
  const texts = [trial.rationale, ...listed].filter((text) => typeof text === 'string');
  const cited = new Map(texts.flatMap(urlsIn).map((url) => [pageOf(url), url]));
  const served = new Set([...sources.flatMap(({ pages }) => pages), ...urlsIn(given).map(pageOf)]);
  const words = bagOf(withoutUrls(trial.rationale ?? ''));
  const documents = sources.map((source) => source.words);
  return {
    overlap:
      documents.length === 0
        ? null
        : {
            tfidf: highest(tfidfCosines(words, documents)),
            jaccard: highest(documents.map((document) => jaccard(words, document))),
          },
    cited: cited.size,
    unserved: [...cited].filter(([page]) => !served.has(page)).map(([, url]) => url),
  };
}

/** One row for a step's rationales. */
export function summariseSupport(config: string, step: string, judged: [Trial, Support][]): RationaleSupport {
  const overlaps = judged.flatMap(([{ question, repeat, member }, { overlap }]) =>
    overlap ? [{ question, repeat, member, ...overlap }] : [],
  );
  const unserved = judged.flatMap(([{ question }, support]) => support.unserved.map((url) => ({ question, url })));
  return {
    config,
    step,
    rationales: judged.length,
    withoutDocuments: judged.length - overlaps.length,
    tfidf: overlaps.length > 0 ? mean(overlaps.map(({ tfidf }) => tfidf)) : null,
    jaccard: overlaps.length > 0 ? mean(overlaps.map((overlap) => overlap.jaccard)) : null,
    citedUrls: sum(judged.map(([, { cited }]) => cited)),
    unservedUrls: unserved.length,
    unserved: unserved.slice(0, MOST_LISTED),
    weakest: overlaps.sort((a, b) => a.tfidf - b.tfidf).slice(0, MOST_LISTED),
  };
}
