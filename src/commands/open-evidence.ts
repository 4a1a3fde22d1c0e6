import { InputError } from '../domain/errors.ts';
import type { Document } from '../domain/provider.ts';
import type { VisibleQuestion } from '../domain/question.ts';
import type { EvidenceMode } from '../domain/study.ts';
import { knownKeys, validate } from '../domain/validate.ts';
import { modeSchema, openFrozen } from '../engine/open-frozen.ts';
import type { ScenarioSource } from '../scenario/load-scenario.ts';
import type { HttpHandler } from '../traffic/serve/evidence-handler.ts';
import { MissError } from '../traffic/serve/frozen-recording.ts';
import { plainSearch, type SearchOptions } from '../traffic/serve/plain-search.ts';
import { refusalIn } from '../traffic/serve/refusal-in.ts';

export interface EvidenceOptions {
  /** By default the scenario's, or `pool`. */
  mode?: EvidenceMode | undefined;
}

/** A recording's evidence, read-only. It never goes live. */
export interface Evidence {
  /** Without their outcomes. */
  readonly questions: VisibleQuestion[];
  /** Throws a MissError where the recording has no answer. */
  search(question: string, query: string, options?: SearchOptions): Document[];
  /** For MSW's `setupServer` or `server.use`. They answer searches and other evidence, and no model call. */
  handlers(question: string): HttpHandler[];
  /** Throws a MissError for all that was missed since the last call, even where the caller caught the error. */
  assertNoMisses(): void;
  /** Closes the file, and then does `assertNoMisses`. */
  close(): void;
}

const optionsSchema = knownKeys({ mode: modeSchema });

/**
 * Opens the evidence of a recording, or of a scenario's recording, for your own code.
 *
 * @example
 * const evidence = await openEvidence('recordings/rates.db');
 * const documents = evidence.search('fed-2024-09', 'rate cut odds', { count: 5 });
 * evidence.close();
 */
export async function openEvidence(source: ScenarioSource, options: EvidenceOptions = {}): Promise<Evidence> {
  const { evidenceHandler } = await import('../traffic/serve/evidence-handler.ts');
  const frozen = await openFrozen(source, validate(optionsSchema, options, 'openEvidence').mode);
  const misses = new Set<string>();
  let isOpen = true;

  function requireOpen(): void {
    if (!isOpen) throw new InputError(`${frozen.recording.path} was closed. Call openEvidence again.`);
  }

  function assertNoMisses(): void {
    const missed = [...misses];
    misses.clear();
    if (missed.length > 0) throw new MissError(missed.join('\n'));
  }

  return {
    questions: [...frozen.questions.values()],
    search(question, query, searchOptions = {}) {
      requireOpen();
      try {
        return plainSearch(frozen, question, query, searchOptions);
      } catch (error) {
        if (error instanceof MissError) misses.add(error.message);
        throw error;
      }
    },
    handlers(question) {
      requireOpen();
      const { traffic } = frozen.trial(question);
      const handler = evidenceHandler(frozen, async (request, requestOptions) => {
        const reply = await traffic.respond(request, requestOptions);
        const refused = refusalIn(reply);
        if (refused) misses.add(`Question "${question}": ${refused}`);
        return reply;
      });
      return [handler];
    },
    assertNoMisses,
    close() {
      isOpen = false;
      frozen.recording.close();
      assertNoMisses();
    },
  };
}
