import { type AnswerValue, sameAnswer } from '../../domain/answer.ts';
import type { Message } from '../../domain/conversation.ts';
import type { Question } from '../../domain/question.ts';
import type { Forecast } from '../../domain/run.ts';
import { describeAnswer } from '../../kinds/index.ts';
import type { ModelCallRecord } from '../../queries/model-calls.ts';
import type { QuestionEvidence } from '../../queries/question-evidence.ts';
import type { Timeline, TimelineStep } from '../../queries/timeline.ts';
import { answerWords } from '../content/answers.ts';
import {
  debateTurns,
  newMessages,
  otherDetails,
  ownView,
  repeatedSentence,
  settingsOf,
  speakerOf,
  stepFacts,
  stepWarning,
  toolChanges,
} from '../content/transcript.ts';
import { decimal } from '../figures.ts';
import { clip } from '../plain-text.ts';
import { decisionSentence } from '../show/flagged.ts';

/** The most characters of a document, and of any other text. */
export interface Lengths {
  document: number;
  text: number;
}

/** One line of a transcript. Two of one `type` can stand side by side, and are the same if all but `note` is. */
interface Entry {
  type: string;
  label: string;
  text: string;
  /** What came back from a page, or a distribution in full. */
  body?: string | undefined;
  /** Places on the question's list. */
  documents?: number[];
  note?: string | undefined;
  warning?: string | undefined;
}

function messageEntry(message: Message, isReply: boolean): Entry {
  const speaker = speakerOf(message, isReply);
  return {
    type: speaker,
    label: [speaker === 'system' ? 'system prompt' : speaker, message.name].filter(Boolean).join(' · '),
    text: message.text,
  };
}

function conversationEntries(call: ModelCallRecord, tools: string): Entry[] {
  const repeated = repeatedSentence(call);
  return [
    ...(tools ? [{ type: 'tools', label: 'tools', text: tools }] : []),
    ...(repeated ? [{ type: 'again', label: 'sent again', text: '', note: repeated }] : []),
    ...newMessages(call).map((message) => messageEntry(message, false)),
    ...call.reply.map((message) => messageEntry(message, true)),
  ];
}

function requestEntry(step: TimelineStep): Entry {
  const { kind, query, method, url, provider, documents, conversation, answer, sent, body } = step;
  const about = { note: stepFacts(step).join(' · '), warning: stepWarning(step) ?? undefined };
  if (step.served === 'missed') about.warning = 'The recording has no answer to this request.';
  if (kind === 'model') {
    const answeredAs = answer?.model !== conversation?.settings.model && answer?.model;
    const note = [conversation && `call ${conversation.call}`, answeredAs, about.note].filter(Boolean).join(' · ');
    return { ...about, type: 'call', label: 'model', text: conversation ? settingsOf(conversation) : '', note };
  }
  if (kind === 'search')
    return { ...about, type: 'search', label: `search · ${provider}`, text: query ?? '', documents };
  const text = [query || `${method} ${url}`, sent].filter(Boolean).join('\n');
  return { ...about, type: 'page', label: 'page', text, documents, body: body ?? undefined };
}

function inBrief(answer: AnswerValue | null, question: Question, places: number): string {
  return typeof answer === 'number' ? decimal(answer, places) : answerWords(answer, question, 60);
}

function resultOf({ status, answer }: Timeline, question: Question): string {
  return status === 'ok' ? inBrief(answer, question, 2) : status;
}

/** The answer is whole here, so that two which round alike still differ. */
function resultEntry({ status, answer }: Timeline, question: Question): Entry {
  const entry = { type: 'result', label: 'answer' };
  if (answer === null) return { ...entry, text: status };
  if (typeof answer !== 'object')
    return { ...entry, text: typeof answer === 'string' ? answer : String(Number(answer.toPrecision(10))) };
  return {
    ...entry,
    text: describeAnswer(answer, question),
    ...(!('answer' in answer) && { body: JSON.stringify(answer) }),
  };
}

function entriesOf(trial: Timeline & { stderr?: string | null }, question: Question): Entry[] {
  const toolsOf = toolChanges();
  const only = (type: string, text: string | null | undefined): Entry[] => (text ? [{ type, label: type, text }] : []);
  return [
    ...trial.requests
      .filter(({ kind }) => kind !== 'token')
      .flatMap((step) => [
        requestEntry(step),
        ...(step.conversation ? conversationEntries(step.conversation, toolsOf(step.conversation)) : []),
      ]),
    ...trial.decisions.flatMap((decision) => only('guard', decisionSentence(decision))),
    ...debateTurns(trial).map(({ title, text }) => ({ type: 'debate', label: title, text })),
    ...[trial.reason, ...trial.problems.map(({ message }) => message)].flatMap((text) => only('problem', text)),
    resultEntry(trial, question),
    ...only('rationale', trial.rationale),
    ...only('details', otherDetails(trial)),
    ...only('stderr', trial.stderr),
  ];
}

/** From the members' answers to the forecast, step by step. */
function derivation({ aggregate, stages, reason, repeat }: Forecast, all: Timeline[], question: Question): string {
  const trials = all.filter((trial) => trial.repeat === repeat);
  const members = trials.filter(({ stage }) => stage === null).sort((a, b) => a.member - b.member);
  const [only] = members;
  // A lone member's words are already on the card above.
  const isPlain = members.length === 1 && stages.length === 0 && !reason && typeof aggregate !== 'number';
  if (isPlain && sameAnswer(only?.answer, aggregate)) return '';
  const staged = stages.map(({ stage, answer }) => {
    const trial = trials.find((own) => own.stage === stage);
    const view = trial && ownView(trial);
    return `${stage} ${view ? `${view}, giving ` : ''}${inBrief(answer, question, 3)}`;
  });
  const steps = [
    members.map((trial) => resultOf(trial, question)).join(', '),
    `aggregate ${inBrief(aggregate, question, 3)}`,
    ...staged,
  ];
  return `${steps.filter(Boolean).join(' → ')}${reason ? `: ${reason}` : ''}`;
}

/**
 * One question's evidence, as the page's script takes it. Each text is held once, and entries name it by its place, so
 * two texts that are cut to the same opening still differ. `cut` is how many characters were left out.
 */
export function pageEvidence({ question, documents, trials, sides }: QuestionEvidence, longest: Lengths): object {
  const places = new Map<string, number>();
  const placeOf = (text: string): number => places.get(text) ?? places.set(text, places.size).size - 1;
  const within = (text: string, length: number): { text: string; cut: number } => ({
    text: text.slice(0, length).toWellFormed(),
    cut: Math.max(0, text.length - length),
  });
  const transcripts = trials.map((trial) => {
    const { id, repeat, member, stage } = trial;
    const entries = entriesOf(trial, question).map(({ text, body, ...entry }) => ({
      ...entry,
      text: placeOf(text),
      ...(body !== undefined && { body: placeOf(body) }),
    }));
    const name = stage === null ? `Member ${member}` : `Stage: ${stage}`;
    return { id, repeat, member, stage, name, result: resultOf(trial, question), view: ownView(trial), entries };
  });
  return {
    asOf: question.asOf ?? null,
    sides: sides.map((side) => {
      const own = trials.filter(({ id }) => side.trials.includes(id));
      return {
        trials: side.trials,
        derivations: side.forecasts.map((forecast) => derivation(forecast, own, question)),
      };
    }),
    documents: documents.map(({ url, title, text, page, published, afterAsOf }) => ({
      ...{ url, title: title && clip(title, longest.text), published, afterAsOf },
      ...within(page && page !== text ? `${text}\n\n${page}` : text, longest.document),
    })),
    trials: transcripts,
    texts: [...places.keys()].map((text) => within(text, longest.text)),
  };
}
