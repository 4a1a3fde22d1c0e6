import { dirname, resolve } from 'node:path';
import { EXIT, InputError, SamefactsError } from '../../domain/errors.ts';
import { sampleOf } from '../../domain/exchange.ts';
import { type VisibleQuestion, visibleQuestion } from '../../domain/question.ts';
import type { EvidenceMode } from '../../domain/study.ts';
import { suggest } from '../../domain/suggest.ts';
import type { Problem } from '../../domain/trial.ts';
import { Inspector, type InspectorSettings } from '../../evidence/inspector.ts';
import { evidenceAddresses } from '../../store/evidence-addresses.ts';
import type { Recording } from '../../store/recording.ts';
import { IgnoredHosts } from '../gateway/ignored-hosts.ts';
import { QuestionTraffic } from '../gateway/question-traffic.ts';
import { LiveClient } from '../live/live-client.ts';
import { StartupTraffic } from '../startup-traffic.ts';
import { TrialTraffic } from '../trial-traffic.ts';
import { Sources } from './sources.ts';

/** Each holds its question's pool in memory. */
const QUESTIONS_KEPT = 64;

/** Something was asked for that the recording cannot answer. */
export class MissError extends SamefactsError {
  override readonly name = 'MissError';
  override readonly exitCode = EXIT.untrusted;
}

export interface FrozenSettings extends InspectorSettings {
  mode: EvidenceMode;
  ignoreHosts?: readonly string[];
  dropsLateDocuments: boolean;
}

/** Whose recorded model calls answer; 0 by default. */
export interface Sample {
  repeat?: number | undefined;
  member?: number | undefined;
}

/** A read-only recording, for callers that are not a scenario's trials. Nothing here can go live. */
export class FrozenRecording {
  readonly recording: Recording;
  readonly settings: FrozenSettings;
  readonly sources: Sources;
  readonly inspector: Inspector;
  /** Without their outcomes. */
  readonly questions: Map<string, VisibleQuestion>;
  readonly #generation: number;
  readonly #startup: StartupTraffic;
  readonly #traffic = new Map<string, QuestionTraffic>();

  constructor(recording: Recording, settings: FrozenSettings) {
    recording.bodies.requireText();
    this.recording = recording;
    this.settings = settings;
    this.sources = new Sources(evidenceAddresses(recording), settings.sources ?? [], settings.providers ?? []);
    this.inspector = new Inspector({ ...settings, sources: this.sources.all() });
    this.questions = new Map(recording.questions.list().map((question) => [question.id, visibleQuestion(question)]));
    this.#generation = recording.runs.generation();
    const folder = resolve(recording.path, '..', dirname(recording.runs.finished().at(-1)?.study.scenario ?? '.'));
    this.#startup = new StartupTraffic({ live: false, folder, client: new LiveClient() });
    this.#startup.open(recording);
  }

  question(id: string): VisibleQuestion {
    const question = this.questions.get(id);
    if (question) return question;
    const fix = suggest(String(id), [...this.questions.keys()]);
    throw new InputError(`${this.recording.path} has no question ${JSON.stringify(id)}. ${fix}`);
  }

  trafficOf(id: string): QuestionTraffic {
    const traffic = this.#traffic.get(id) ?? new QuestionTraffic(this.question(id).id, this.recording, this.inspector);
    this.#traffic.delete(id);
    this.#traffic.set(id, traffic);
    const [leastRecent] = this.#traffic.keys();
    if (leastRecent !== undefined && this.#traffic.size > QUESTIONS_KEPT) this.#traffic.delete(leastRecent);
    return traffic;
  }

  /**
   * A stand-in trial, with its own count of repeated requests. `problems` gives what went wrong in it so far, and
   * throws a damaged recording's error, which its client saw only as a refusal.
   */
  trial(id: string, { repeat = 0, member = 0 }: Sample = {}): { traffic: TrialTraffic; problems(): Problem[] } {
    const { mode, ignoreHosts, dropsLateDocuments } = this.settings;
    const sample = sampleOf(this.#generation, repeat, member);
    const errors: unknown[] = [];
    const traffic = new TrialTraffic(
      {
        live: 'nothing',
        client: this.#startup.client,
        startup: this.#startup,
        ignored: new IgnoredHosts(ignoreHosts),
        dropsLateDocuments,
        report: () => {},
        stop: (error) => errors.push(error),
      },
      this.trafficOf(id),
      { id: 0, identity: () => '', repeat, member, mode, sample, asOf: this.question(id).asOf },
    );
    const problems = (): Problem[] => {
      if (errors.length > 0) throw errors[0];
      return traffic.log.close().problems;
    };
    return { traffic, problems };
  }
}
