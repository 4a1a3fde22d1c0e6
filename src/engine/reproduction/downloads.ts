import type { Exchange } from '../../domain/exchange.ts';
import type { Problem } from '../../domain/trial.ts';
import { nameOf } from '../../traffic/gateway/explain-miss.ts';
import type { ExecutedTrial } from '../execute-trial.ts';
import { DEFAULT_CONCURRENCY } from '../executor.ts';
import type { Session } from '../session.ts';
import { type FirstRun, runAgain } from './second-run.ts';

type Executed = FirstRun & Pick<ExecutedTrial, 'downloads' | 'reproduced'>;

/** The download that a trial asks for every time, if any. Each of several workers may have to make it once. */
async function askedAgain(
  session: Session,
  first: FirstRun,
  downloads: Exchange[],
  generation: number,
): Promise<Exchange | undefined> {
  let asked = downloads;
  const tries = session.pipeline?.isCommand ? (session.options.concurrency ?? DEFAULT_CONCURRENCY) : 1;
  for (let tried = 0; tried < tries && asked.length > 0; tried++) {
    const [second] = await runAgain(session, [first], { generation });
    asked = asked.filter(({ id }) => second?.requests.some(({ exchange }) => exchange === id));
  }
  return asked[0];
}

/**
 * A trial was served another question's exchange in case it is a download that the program makes once. It is one if a
 * recorded trial needs it to come out as it did, or if the trial does without it the second time. Any other is a miss.
 * Returns the problem of each such trial, by its id.
 */
export async function checkDownloads(
  session: Session,
  executed: readonly Executed[],
  generation: number,
): Promise<Map<number, Problem>> {
  const proven = new Set(
    executed.flatMap(({ downloads, reproduced }) => (reproduced ? downloads.map(({ id }) => id) : [])),
  );
  const problems = new Map<number, Problem>();
  const missed = new Set<unknown>();
  for (const first of executed) {
    const doubtful = first.downloads.filter(({ id }) => !proven.has(id));
    if (doubtful.length === 0 || missed.has(first.spec.config)) continue;
    const exchange = await askedAgain(session, first, doubtful, generation);
    if (!exchange) continue;
    missed.add(first.spec.config);
    const message = `Question ${first.question.id}: The recording has ${nameOf(exchange)} only for question ${exchange.question}. Run \`samefacts record\` to add it.`;
    problems.set(first.trial.id, { kind: 'miss', message });
  }
  return problems;
}
