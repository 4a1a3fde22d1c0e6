import { type Block, paragraph } from './blocks.ts';
import { counted } from './figures.ts';

export function labelSheetBlocks(sheet: {
  output: string | null;
  column: string;
  questions: number;
  answers: number;
}): Block[] {
  const { output, column, questions, answers } = sheet;
  if (output === null) return [paragraph('Every answer in the sample has a label. For more, raise --sample.')];
  return [
    paragraph(`Wrote ${output}: ${counted(answers, 'answer')} to ${counted(questions, 'question')}.`),
    paragraph(
      `Fill in "${column}" on the scorer's own scale. Work from the top, where you may stop after any question, and skip none for being hard. Then add the file to the scenario's labels, and run \`samefacts compare\`.`,
    ),
  ];
}
