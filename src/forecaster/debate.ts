import * as z from 'zod';
import { InputError } from '../domain/errors.ts';
import type { Answer, StageInput } from '../domain/pipeline.ts';
import { afterDebate } from './blends.ts';
import { converse } from './conversation.ts';
import { debateRules, describePanel, systemPrompt, untrusted } from './prompts.ts';
import { PROBABILITY, TEXTS } from './read-reply.ts';
import { readSettings } from './settings.ts';
import type { Tools } from './tools.ts';

const CASE = {
  key: 'probability',
  schema: z.object({ argument: z.string().trim().min(1), evidence: TEXTS, probability: PROBABILITY }),
};

type Side = 'for' | 'against';
type Turn = z.infer<typeof CASE.schema> & { side: Side; model: string };

/** 0.35 - 0.3 falls just short of 0.05 in floating point, and must not count as under it. */
const ROUNDING = 1e-12;

/** Rounds of a case for and a case against, with no search, until the two agree or the rounds run out. */
export async function debate(input: StageInput, tools: Tools): Promise<Answer> {
  const settings = readSettings(input.config.params);
  const models = {
    for: settings.sides.for ?? input.config.model,
    against: settings.sides.against ?? input.config.model,
  };
  if (settings.sameModel === 'refuse' && tools.nameOf(models.for) === tools.nameOf(models.against)) {
    throw new InputError(
      `Both sides of the debate are ${models.for}, and params.sameModel is "refuse". ` +
        'Name another model in params.sides.against.',
    );
  }
  const turns: Turn[] = [];

  function debater(side: Side): (round: number) => Promise<Turn> {
    const system = systemPrompt('debate', input.config.prompt, debateRules(side));
    const conversation = converse(tools.chat, { model: models[side], system, settings });
    return async (round) => {
      const parts = round === 1 ? [describePanel(input, settings.fields)] : [];
      const last = turns.at(-1);
      if (last) {
        const { argument, evidence, probability } = last;
        parts.push(`Your opponent:\n${untrusted({ argument, evidence, probability })}`);
      }
      parts.push(`Round ${round}: make your case.`);
      const turn = {
        side,
        model: tools.nameOf(models[side]),
        ...(await conversation.insist(parts.join('\n\n'), CASE)),
      };
      turns.push(turn);
      return turn;
    };
  }

  const [argueFor, argueAgainst] = [debater('for'), debater('against')];
  for (let round = 1; ; round++) {
    const yes = await argueFor(round);
    const no = await argueAgainst(round);
    const agreed = Math.abs(yes.probability - no.probability) < settings.consensus - ROUNDING;
    if (!agreed && round < settings.rounds) continue;
    const sides = { for: yes.probability, against: no.probability };
    return {
      probability: afterDebate(input.probability, sides, settings.debateWeight),
      rationale: `For: ${yes.argument}\nAgainst: ${no.argument}`,
      details: { debate: turns, agreed },
    };
  }
}
