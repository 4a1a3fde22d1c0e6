import type { Message } from '../../domain/conversation.ts';
import type { ModelCallRecord } from '../../queries/model-calls.ts';
import type { TrialRecord, TrialStep } from '../../queries/trial-record.ts';
import { type Block, finding, list, paragraph, section } from '../blocks.ts';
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
import { series, whole } from '../figures.ts';
import { clip, oneLine } from '../plain-text.ts';
import { decisionSentence } from './flagged.ts';
import { documentItem, minute, quotedQuery, shortener, type View } from './pieces.ts';

const LONGEST = { message: 1200, aside: 400 };

function opening(text: string, length: number, { full }: View): string {
  return full || text.length <= length ? text : `${clip(text, length)} [--full has all ${whole(text.length)}]`;
}

function subjectOf({ kind, provider, query, method, url, answer, conversation }: TrialStep, view: View): string {
  if (kind === 'search') return `search ${quotedQuery(query, view)} (${provider})`;
  if (kind !== 'model') return `${method} ${url}`;
  return `model ${answer?.model ?? url}${conversation ? ` (call ${conversation.call})` : ''}`;
}

function conversationBlock(call: ModelCallRecord, tools: string, view: View): Block {
  const row = (message: Message, isReply: boolean): [string, string] => [
    speakerOf(message, isReply),
    `${message.name ? `${message.name}: ` : ''}${opening(message.text, LONGEST.message, view) || '(empty)'}`,
  ];
  const rows: [string, string][] = [
    ['settings', opening(settingsOf(call), LONGEST.aside, view)],
    ['tools', opening(tools, LONGEST.aside, view)],
    ['sent again', repeatedSentence(call) ?? ''],
    ...newMessages(call).map((message) => row(message, false)),
    ...call.reply.map((message) => row(message, true)),
  ];
  return { kind: 'facts', rows: rows.filter(([, text]) => text) };
}

function timelineBlocks(steps: TrialStep[], view: View): Block[] {
  const toolsOf = toolChanges();
  return steps.flatMap((step): Block[] => {
    const { at, documents, conversation, sent, body } = step;
    const warning = stepWarning(step);
    return [
      { kind: 'heading', text: `+${whole(at)} ms ${subjectOf(step, view)}: ${stepFacts(step).join(', ')}` },
      ...(conversation ? [conversationBlock(conversation, toolsOf(conversation), view)] : []),
      ...list(warning === null ? [] : [warning], 'warning'),
      ...list([
        ...documents.map((document) => documentItem(document, view)),
        ...[sent && `Sent: ${sent}`, body].flatMap((text) => (text ? shortener(view, LONGEST.aside)(text) : [])),
      ]),
    ];
  });
}

export function trialBlocks(trial: TrialRecord, view: View): Block[] {
  const { id, question, repeat, member, stage, configs, startedAt, durationMs, reason, rationale, stderr } = trial;
  const who = `${stage === null ? `member ${member}` : `stage ${stage}`}${configs.length > 0 ? ` of ${series(configs)}` : ''}`;
  const when = `Started ${minute(startedAt)} UTC${durationMs == null ? '' : `, took ${whole(durationMs)} ms`}.`;
  const text = (value: string | null | undefined): Block[] => (value ? [paragraph(value)] : []);
  const result = trial.inBrief ?? trial.status;
  const headline = clip(oneLine(result), 60);
  const own = ownView(trial);
  const rounds = debateTurns(trial).map(({ title, text }) => `${title}\n${opening(text, LONGEST.message, view)}`);
  return [
    finding(
      trial.status === 'ok' && trial.problems.length === 0 ? 'neutral' : 'warning',
      `Trial ${id}: ${own ? `${own}, which leaves the forecast at ` : ''}${headline}`,
      `Question ${question}, repeat ${repeat}, ${who}.`,
      when,
    ),
    ...list([...(reason ? [reason] : []), ...trial.problems.map(({ message }) => message)], 'warning'),
    ...(trial.requests.length > 0 ? timelineBlocks(trial.requests, view) : text('It made no request.')),
    ...section('Guards', list(trial.decisions.map(decisionSentence), 'warning')),
    ...section('Debate', list(rounds)),
    ...section('Answer', headline === result ? [] : text(opening(result, LONGEST.message, view))),
    ...section('Rationale', text(rationale && opening(rationale, LONGEST.message, view))),
    ...section('Details', text(shortener(view, LONGEST.aside)(otherDetails(trial)))),
    ...section('Standard error', text(stderr)),
  ];
}
