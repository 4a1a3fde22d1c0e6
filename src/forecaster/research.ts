import * as z from 'zod';
import type { Abstention, Answer, PipelineInput } from '../domain/pipeline.ts';
import { askAgain, converse } from './conversation.ts';
import { failedGates } from './gates.ts';
import { describeQuestion, RESEARCH_RULES, systemPrompt } from './prompts.ts';
import { PROBABILITY, TEXTS } from './read-reply.ts';
import { openSearchTool } from './search-tool.ts';
import { readSettings } from './settings.ts';
import type { Tools } from './tools.ts';

const ACTION = {
  key: 'action',
  schema: z.discriminatedUnion('action', [
    z.object({ action: z.literal('search'), query: z.string() }),
    z.object({
      action: z.literal('forecast'),
      probability: PROBABILITY,
      confidence: PROBABILITY.nullish(),
      rationale: z.string().trim().min(1),
      sources: TEXTS,
    }),
    z.object({ action: z.literal('abstain'), reason: z.string().trim().min(1) }),
  ]),
};

function turnsLeft(turns: number): string {
  return turns > 0 ? `Turns left: ${turns}.` : 'This is your last turn. You cannot search: forecast or abstain.';
}

/** One agent: it searches until it can forecast or must abstain. Out of turns, it throws rather than guess. */
export async function research({ question, config }: PipelineInput, tools: Tools): Promise<Answer | Abstention> {
  const settings = readSettings(config.params);
  const system = systemPrompt('research', config.prompt, RESEARCH_RULES);
  const agent = converse(tools.chat, { model: config.model, system, settings });
  const search = openSearchTool(tools, question, settings, settings.turns);
  const faults: string[] = [];
  let news = describeQuestion(question, settings.fields);

  for (let turn = 1; turn <= settings.turns + 1; turn++) {
    const left = settings.turns + 1 - turn;
    const reading = await agent.ask(`${news}\n\n${turnsLeft(left)}`, ACTION);
    if ('fault' in reading) {
      faults.push(reading.fault);
      news = askAgain(reading.fault);
      continue;
    }
    const reply = reading.value;
    if (reply.action === 'search') {
      if (left > 0) news = await search.run(reply.query);
      else faults.push('it asked to search on its last turn');
      continue;
    }
    const details = { turns: turn, faults, ...search.summary() };
    if (reply.action === 'abstain') return { abstain: reply.reason, details };
    const failed = failedGates(search.documents, question.asOf, settings).join(' and ');
    if (!failed) {
      const { probability, rationale, confidence, sources } = reply;
      return { probability, rationale, ...(confidence != null && { confidence }), details: { ...details, sources } };
    }
    if (left === 0) return { abstain: `The evidence failed on ${failed}.`, details };
    news = `That forecast was not accepted: the evidence fails on ${failed}. Search more, or abstain.`;
  }
  throw new Error(`${config.model} neither forecast nor abstained in ${settings.turns + 1} turns: ${faults.at(-1)}.`);
}
