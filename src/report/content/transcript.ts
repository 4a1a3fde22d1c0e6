import type { Message } from '../../domain/conversation.ts';
import { isRecord } from '../../domain/json.ts';
import type { TrialResult } from '../../domain/trial.ts';
import type { ModelCallRecord } from '../../queries/model-calls.ts';
import type { TimelineStep } from '../../queries/timeline.ts';
import { counted, decimal, whole } from '../figures.ts';
import { SERVED_AS } from './serving.ts';

const TYPES: Record<Exclude<Message['type'], 'text' | 'other'>, string> = {
  thinking: 'thinking',
  'tool-call': 'tool call',
  'tool-result': 'tool result',
};

export function speakerOf({ role, type }: Message, isReply: boolean): string {
  if (type !== 'text' && type !== 'other') return TYPES[type];
  return isReply ? 'reply' : role;
}

export function settingsOf({ settings }: ModelCallRecord): string {
  const spell = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  return Object.entries(settings)
    .map(([name, value]) => `${name}: ${spell(value)}`)
    .join(', ');
}

/** The messages that no earlier call held. */
export function newMessages({ messages, repeats }: ModelCallRecord): Message[] {
  return messages.slice(repeats?.messages ?? 0);
}

export function repeatedSentence({ repeats, messages }: ModelCallRecord): string | undefined {
  if (!repeats) return undefined;
  const isPrompt = messages.slice(0, repeats.messages).every(({ role }) => role === 'system');
  return `${isPrompt ? 'The system prompt' : counted(repeats.messages, 'message')} of call ${repeats.call}`;
}

/** Gives a function that spells each call's tools, and is empty for a call that has those of the one before it. */
export function toolChanges(): (call: ModelCallRecord) => string {
  let last = '';
  return ({ tools }) => {
    const [before, now] = [last, tools.map((tool) => JSON.stringify(tool)).join('\n')];
    last = now;
    return now === before ? '' : now || 'none';
  };
}

/** How a request was answered. A duration is that of the recorded exchange, also where it was replayed. */
export function stepFacts(step: Omit<TimelineStep, 'documents'> & { documents: unknown[] }): string[] {
  const { kind, served, status, documents, answer, durationMs } = step;
  return [
    SERVED_AS[served],
    status !== null && status !== 200 && `status ${status}`,
    (kind === 'search' || kind === 'fetch') && counted(documents.length, 'document'),
    answer?.usage && `${whole(answer.usage.input)} tokens in, ${whole(answer.usage.output)} out`,
    durationMs !== null && durationMs > 0 && `took ${whole(durationMs)} ms`,
  ].filter((fact) => typeof fact === 'string');
}

export function stepWarning({ kind, served, error, conversation }: Omit<TimelineStep, 'documents'>): string | null {
  if (kind === 'model' && (served === 'stale' || served === 'refused'))
    return 'This call is not in the recording, so neither are its messages.';
  return error ?? (conversation?.stoppedBy ? `The reply was stopped: ${conversation.stoppedBy}.` : null);
}

export interface DebateTurn {
  /** Such as "Round 2, against: 0.35". */
  title: string;
  text: string;
}

export function debateTurns({ details }: TrialResult): DebateTurn[] {
  const rounds = new Map<unknown, number>();
  const turns = Array.isArray(details?.debate) ? details.debate : [];
  return turns.flatMap((turn) => {
    if (!isRecord(turn) || typeof turn.side !== 'string') return [];
    const { side, probability, argument, evidence } = turn;
    rounds.set(side, (rounds.get(side) ?? 0) + 1);
    const figure = typeof probability === 'number' ? `: ${decimal(probability, 2)}` : '';
    const lines = [argument, ...[evidence].flat().map((item) => typeof item === 'string' && `• ${item}`)];
    const text = lines.filter((line) => typeof line === 'string').join('\n');
    return { title: `Round ${rounds.get(side)}, ${side}${figure}`, text };
  });
}

/** A stage returns a blend of its own view and the forecast that it was given. This is its own view, if it kept it. */
export function ownView({ details, stage }: TrialResult & { stage: string | null }): string | null {
  const { ruling, debate } = details ?? {};
  if (stage === null) return null;
  if (isRecord(ruling) && typeof ruling.probability === 'number') {
    const confidence = typeof ruling.confidence === 'string' ? ` with ${ruling.confidence} confidence` : '';
    return `said ${decimal(ruling.probability, 2)}${confidence}`;
  }
  const last = new Map<string, string>();
  for (const turn of Array.isArray(debate) ? debate : []) {
    if (isRecord(turn) && typeof turn.side === 'string' && typeof turn.probability === 'number')
      last.set(turn.side, `${decimal(turn.probability, 2)} ${turn.side}`);
  }
  return last.size > 0 ? `ended at ${[...last.values()].join(', ')}` : null;
}

/** The details that no other part of a transcript shows. */
export function otherDetails(trial: TrialResult): string {
  const { debate, ...others } = trial.details ?? {};
  const shown = debateTurns(trial).length > 0 ? others : (trial.details ?? {});
  return Object.keys(shown).length > 0 ? JSON.stringify(shown) : '';
}
