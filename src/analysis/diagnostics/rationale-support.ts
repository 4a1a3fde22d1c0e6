import type { Trial } from '../../domain/trial.ts';
import { mean, sum } from '../../scoring/moments.ts';
import { pageOf, urlsIn, withoutUrls } from './citations.ts';
import type { RationaleSupport } from './diagnostics.ts';
import type { Bag, Overlap, Vocabulary } from './overlap.ts';

/** A served document, read once for all the trials that saw it. */
export interface Source {
  words: Bag;
  /** Its own page, and those that its text links to. */
  pages: string[];
}

export interface Support {
  /** Null where no document was served. */
  overlap: Overlap | null;
  cited: number;
  unserved: string[];
}

const MOST_LISTED = 5;

export function sourceOf(vocabulary: Vocabulary, url: string, text: string): Source {
  return { words: vocabulary.bagOf(withoutUrls(text)), pages: [url, ...urlsIn(text)].map(pageOf) };
}

/** Holds a rationale, and the URLs in it and in `details.sources`, against what was served. `given` may be cited too. */
export function supportOf(
  vocabulary: Vocabulary,
  trial: Pick<Trial, 'rationale' | 'details'>,
  sources: Source[],
  given: string,
): Support {
  const listed = Array.isArray(trial.details?.sources) ? trial.details.sources : [];
  const texts = [trial.rationale, ...listed].filter((text) => typeof text === 'string');
  const cited = new Map(texts.flatMap(urlsIn).map((url) => [pageOf(url), url]));
  const served = new Set([...sources.flatMap(({ pages }) => pages), ...urlsIn(given).map(pageOf)]);
  const words = vocabulary.bagOf(withoutUrls(trial.rationale ?? ''));
  const overlaps = vocabulary.overlaps(
    words,
    sources.map((source) => source.words),
  );
  const best = (measure: keyof Overlap): number => overlaps.reduce((most, each) => Math.max(most, each[measure]), 0);
  return {
    overlap: sources.length === 0 ? null : { tfidf: best('tfidf'), jaccard: best('jaccard') },
    cited: cited.size,
    unserved: [...cited].filter(([page]) => !served.has(page)).map(([, url]) => url),
  };
}

/** One row for a step's trials, of which `supports` holds those that were judged, by id. */
export function summariseSupport(
  config: string,
  step: string,
  trials: Trial[],
  supports: Map<number, Support>,
): RationaleSupport {
  const judged = trials.flatMap((trial): [Trial, Support][] => {
    const support = supports.get(trial.id);
    return support ? [[trial, support]] : [];
  });
  const overlaps = judged.flatMap(([{ question, repeat, member }, { overlap }]) =>
    overlap ? [{ question, repeat, member, ...overlap }] : [],
  );
  const unserved = judged.flatMap(([{ question }, support]) => support.unserved.map((url) => ({ question, url })));
  return {
    config,
    step,
    rationales: judged.length,
    of: trials.length,
    withoutDocuments: judged.length - overlaps.length,
    tfidf: overlaps.length > 0 ? mean(overlaps.map(({ tfidf }) => tfidf)) : null,
    jaccard: overlaps.length > 0 ? mean(overlaps.map((overlap) => overlap.jaccard)) : null,
    citedUrls: sum(judged.map(([, { cited }]) => cited)),
    unservedUrls: unserved.length,
    unserved: unserved.slice(0, MOST_LISTED),
    weakest: overlaps.sort((a, b) => a.tfidf - b.tfidf).slice(0, MOST_LISTED),
  };
}
