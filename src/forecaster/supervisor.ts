import * as z from 'zod';
import type { Answer, StageInput } from '../domain/pipeline.ts';
import { afterSupervisor } from './blends.ts';
import { converse } from './conversation.ts';
import { ASK_FOR_RULING, askForPlan, describePanel, SUPERVISOR_RULES, systemPrompt } from './prompts.ts';
import { PROBABILITY, TEXTS } from './read-reply.ts';
import { openSearchTool } from './search-tool.ts';
import { readSettings } from './settings.ts';
import type { Tools } from './tools.ts';

const PLAN = { key: 'queries', schema: z.object({ disagreements: TEXTS, queries: TEXTS }) };

const RULING = {
  key: 'probability',
  schema: z.object({
    probability: PROBABILITY,
    confidence: z
      .string()
      .toLowerCase()
      .pipe(z.enum(['high', 'medium', 'low'])),
    rationale: z.string().trim().min(1),
    sources: TEXTS,
  }),
};

/** Lists the panel's disagreements, searches to settle them, and moves the forecast as far as it is confident. */
export async function supervise(input: StageInput, tools: Tools): Promise<Answer> {
  const { question, config } = input;
  const settings = readSettings(config.params);
  const system = systemPrompt('supervisor', config.prompt, SUPERVISOR_RULES);
  const supervisor = converse(tools.chat, { model: config.model, system, settings });
  const search = openSearchTool(tools, question, settings, settings.searches);

  const opening = `${describePanel(input, settings.fields)}\n\n${askForPlan(settings.searches)}`;
  const { disagreements, queries } = await supervisor.insist(opening, PLAN);
  const results: string[] = [];
  for (const query of queries) results.push(await search.run(query));
  const ruling = await supervisor.insist([...results, ASK_FOR_RULING].join('\n\n'), RULING);

  const { probability, confidence, rationale, sources } = ruling;
  return {
    probability: afterSupervisor(input.probability, probability, settings.supervisorWeight[confidence]),
    rationale,
    details: { ruling: { probability, confidence }, disagreements, sources, ...search.summary() },
  };
}
