import { type LabelOptions, label } from '../../commands/label.ts';
import { labelSheetBlocks } from '../../report/label-sheet.ts';
import { checkOutputs } from '../output-files.ts';
import { type JsonFlag, print } from '../print.ts';

export async function run(scenario: string, flags: LabelOptions & JsonFlag & { config?: string[] }): Promise<void> {
  checkOutputs([flags.output], { formats: ['csv'] });
  print(await label(scenario, { ...flags, configs: flags.config }), flags, labelSheetBlocks);
}
