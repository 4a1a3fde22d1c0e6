import { type Block, list, paragraph, section } from './blocks.ts';

interface Accepted {
  configs: { name: string; status: string; message: string }[];
  warnings: string[];
}

export function acceptanceBlocks({ configs, warnings }: Accepted): Block[] {
  const moved = configs.some(({ status }) => status === 'accepted');
  return [
    { kind: 'facts', rows: configs.map(({ status, name, message }) => [status, `${name}: ${message}`]) },
    paragraph(moved ? 'Commit the recording, so that `check` sees this.' : 'Nothing was accepted.'),
    ...section('Warnings', list(warnings, 'warning')),
  ];
}
