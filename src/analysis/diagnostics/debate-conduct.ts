import * as z from 'zod';
import type { Run } from '../../domain/run.ts';
import type { Trial } from '../../domain/trial.ts';
import { pageOf, urlsIn, withoutUrls } from './citations.ts';
import type { DebateConduct } from './diagnostics.ts';
import { type Bag, Vocabulary } from './overlap.ts';

/** What any trial or stage may return as `details.debate`: its turns, in the order spoken. */
const transcriptSchema = z.array(
  z.object({
    side: z.string(),
    probability: z.number().min(0).max(1),
    evidence: z.array(z.string()).default([]),
    model: z.string().optional(),
  }),
);
type Turn = z.infer<typeof transcriptSchema>[number];

/** The least move that counts as giving way, less a hair for floating point. */
const GIVING_WAY = 0.05 - 1e-12;
/** A fact that shares this much of its wording with an earlier one is a restatement. */
const RESTATED = 0.5;

/** Whether each turn brought a URL or a fact that no earlier turn had. */
function novelties(turns: Turn[]): boolean[] {
  const pages = new Set<string>();
  const vocabulary = new Vocabulary();
  const facts: Bag[] = [];
  return turns.map(({ evidence }) => {
    const newPages = evidence
      .flatMap(urlsIn)
      .map(pageOf)
      .filter((page) => !pages.has(page));
    const newFacts = evidence
      .map((item) => vocabulary.bagOf(withoutUrls(item)))
      .filter(
        (fact) => fact.words.length > 0 && vocabulary.overlaps(fact, facts).every(({ jaccard }) => jaccard < RESTATED),
      );
    for (const page of newPages) pages.add(page);
    facts.push(...newFacts);
    return newPages.length + newFacts.length > 0;
  });
}

/** Each turn in which a debater answers another, set against that debater's own last turn. */
function repliesOf(turns: Turn[]): { gaveWay: boolean; newEvidence: boolean }[] {
  const novel = novelties(turns);
  return turns.flatMap(({ side, probability }, at) => {
    const ownAt = turns.slice(0, at).findLastIndex((turn) => turn.side === side);
    const [own, opponent] = [turns[ownAt], turns[at - 1]];
    if (!own || !opponent || opponent === own) return [];
    const toward = (probability - own.probability) * Math.sign(opponent.probability - own.probability);
    return [{ gaveWay: toward >= GIVING_WAY, newEvidence: novel.slice(ownAt + 1, at + 1).includes(true) }];
  });
}

/** The recorded calls come first: they show where two names were one model. */
function isOneModel({ models }: Trial, turns: Turn[]): boolean {
  const called = new Set(models.flatMap(({ model, answeredAs }) => (answeredAs.length > 0 ? answeredAs : [model])));
  return called.size === 1 || turns.every(({ model }) => model !== undefined && model === turns[0]?.model);
}

/** How each of a run's debates was argued, and the stages whose `details.debate` has another shape. */
export function debateConduct(run: Run): { rows: DebateConduct[]; unreadable: string[] } {
  const rows = new Map<string, DebateConduct>();
  const unreadable = new Set<string>();
  for (const trial of run.trials) {
    if (trial.details?.debate === undefined) continue;
    const stage = trial.stage ?? 'members';
    const { data: turns } = transcriptSchema.safeParse(trial.details.debate);
    if (!turns) unreadable.add(stage);
    if (!turns || new Set(turns.map(({ side }) => side)).size < 2) continue;
    const counts = { debates: 0, sameModel: 0, replies: 0, gaveWay: 0, gaveWayWithoutEvidence: 0 };
    const row = rows.get(stage) ?? { config: run.config, stage, ...counts, rate: null };
    const replies = repliesOf(turns);
    row.debates++;
    row.sameModel += isOneModel(trial, turns) ? 1 : 0;
    row.replies += replies.length;
    row.gaveWay += replies.filter(({ gaveWay }) => gaveWay).length;
    row.gaveWayWithoutEvidence += replies.filter(({ gaveWay, newEvidence }) => gaveWay && !newEvidence).length;
    row.rate = row.replies > 0 ? row.gaveWayWithoutEvidence / row.replies : null;
    rows.set(stage, row);
  }
  return { rows: [...rows.values()], unreadable: [...unreadable] };
}
