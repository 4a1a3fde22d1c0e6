import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as z from 'zod';
import { messageOf, SamefactsError } from '../domain/errors.ts';
import { sha256 } from '../domain/hash.ts';
import { isRecord } from '../domain/json.ts';
import type { PipelineInput } from '../domain/pipeline.ts';
import type { VisibleQuestion } from '../domain/question.ts';
import { functionOf, knownKeys, validate } from '../domain/validate.ts';
import { visibleConfig } from '../history/trial-key.ts';
import type { ScenarioSource } from '../scenario/load-scenario.ts';
import { IgnoredHosts } from '../traffic/gateway/ignored-hosts.ts';
import { observeNodeHttp } from '../traffic/observe/node-http.ts';
import { Observation } from '../traffic/observe/observation.ts';
import { observeUndici } from '../traffic/observe/undici.ts';
import { currentContext } from '../traffic/trial-context.ts';
import { capturedTrial, type FinishedCall } from './captured-trial.ts';
import { loadSubject } from './subject.ts';
import { type CaptureCounts, Writer } from './writer.ts';

export interface CaptureOptions {
  /** The configuration that the service runs; by default the scenario's first. */
  config?: string;
  /** The share of questions to capture, from 0 to 1. An id is always in or always out. */
  sample?: number;
  /** A recording's path, in place of the scenario's. */
  recording?: string;
  /** Told why a call was not captured, or not stored yet. By default each message is a process warning, once. */
  onError?: (error: Error) => void;
}

export type CapturedQuestion = Partial<VisibleQuestion> & { text: string };

export interface Capture {
  /** Calls `answer` as a scenario calls its pipeline, and gives back just what it returns or throws. */
  trial<Result>(
    question: CapturedQuestion,
    answer: (input: PipelineInput) => Result | Promise<Result>,
  ): Promise<Result>;
  counts(): CaptureCounts;
  /** Tries to store the calls that have ended now, where it otherwise would within two seconds. */
  flush(): Promise<CaptureCounts>;
  /** Flushes and stops capturing. Await it before the service exits. */
  close(): Promise<CaptureCounts>;
}

const optionsSchema = knownKeys({
  config: z.string().optional(),
  sample: z.number().min(0, 'give a share from 0 to 1').max(1, 'give a share from 0 to 1').default(1),
  recording: z.string().optional(),
  onError: functionOf<(error: Error) => void>().optional(),
});

/** For replies that are still arriving when the call returns. */
const GRACE_MS = 5000;
const MOST_WARNINGS = 20;

const isSampled = (id: unknown, share: number): boolean =>
  Number.parseInt(sha256(String(id)).slice(0, 8), 16) < share * 2 ** 32;

function reporter(onError: CaptureOptions['onError']): (message: string) => void {
  const warned = new Set<string>();
  const warn = (message: string): void => {
    if (warned.size >= MOST_WARNINGS || warned.has(message)) return;
    warned.add(message);
    process.emitWarning(message, 'SamefactsWarning');
  };
  return (message) => {
    if (!onError) return warn(message);
    void (async () => onError(new SamefactsError(message)))().catch(() => warn(message));
  };
}

/**
 * Records calls inside a running service, as trials that the scenario can replay. Only a wrong scenario makes it throw.
 *
 * @example
 * const capture = await openCapture('scenario.ts', { sample: 0.1 });
 * const answer = await capture.trial({ id, text }, pipeline);
 */
export async function openCapture(source: ScenarioSource, options: CaptureOptions = {}): Promise<Capture> {
  const { sample, onError, ...chosen } = validate(optionsSchema, options, 'openCapture');
  const subject = await loadSubject(source, chosen);
  const { scenario, config, factors } = subject;
  const header = { config: config.name, factors, code: scenario.code ?? '', study: scenario.study };
  const writer = new Writer({ path: scenario.recording, header }, reporter(onError));
  const ignored = new IgnoredHosts(scenario.settings.evidence.ignoreHosts);
  const finishing = new Set<Promise<void>>();
  let isOpen = true;
  observeNodeHttp();

  async function keep(call: FinishedCall): Promise<void> {
    await call.observation.close(GRACE_MS);
    // The service sends its reply first.
    await nextTurn();
    writer.add(await capturedTrial(subject, call));
  }

  async function observed<Result>(
    input: PipelineInput,
    answer: (input: PipelineInput) => Result | Promise<Result>,
  ): Promise<Result> {
    const observation = new Observation((url) => ignored.covers(url));
    observation.attempt(observeUndici);
    const question = observation.attempt(() => JSON.parse(JSON.stringify(input.question)));
    const startedAt = new Date().toISOString();
    const finish = (ending: FinishedCall['ending']): void => {
      const durationMs = Math.round(performance.now() - observation.startedAt);
      const kept: Promise<void> = keep({ question, observation, startedAt, durationMs, ending })
        .catch((error) => writer.drop(scenario.inspector.secrets.scrubber.text(messageOf(error))))
        .finally(() => finishing.delete(kept));
      finishing.add(kept);
    };
    try {
      const returned = await observation.run(() => answer(input));
      finish({ returned: observation.attempt(() => readReturned(returned)) });
      return returned;
    } catch (thrown) {
      finish({ thrown });
      throw thrown;
    }
  }

  const after = async (step: () => Promise<void>): Promise<CaptureCounts> => {
    await Promise.all(finishing);
    await step();
    return { ...writer.counts };
  };
  return {
    async trial(asked, answer) {
      const question = { ...asked, id: asked?.id ?? randomUUID(), asOf: asked?.asOf ?? new Date().toISOString() };
      const input = { question, config: structuredClone(visibleConfig(config.factors, 0)), member: 0, repeat: 0 };
      // Inside another trial, its requests are that trial's.
      const isNested = currentContext() !== undefined || Observation.current() !== undefined;
      return isOpen && !isNested && isSampled(question.id, sample) ? observed(input, answer) : answer(input);
    },
    counts: () => ({ ...writer.counts }),
    flush: () => after(() => writer.flush()),
    close() {
      isOpen = false;
      return after(() => writer.close());
    },
  };
}

/** A shallow copy, since the service may change the object as it makes its reply. */
function readReturned(returned: unknown): unknown {
  return isRecord(returned) ? { ...returned } : returned;
}
