// How well people's labels correct a judge: node bench/judges.mjs answers.jsonl [draws for each pair of systems]
// Each line of the file is { question_id, system, accepted: { human, ...judges } }, with 1, 0 or null for each.
import { readFileSync } from 'node:fs';
import { measureCorrection } from './verdicts/labelling.mjs';
import { percent, printTable } from './verdicts/table.mjs';

const [file, draws = 100] = process.argv.slice(2);
const rows = readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse);
const judges = Object.keys(rows[0].accepted).filter((name) => name !== 'human');

printTable(
  judges.map((judge) => [judge, judge]),
  (judge) => {
    const { uncorrected, covered, worstPair, width } = measureCorrection(rows, judge, Number(draws));
    return {
      'Judge alone covers': percent(uncorrected),
      'Corrected covers': percent(covered),
      'Its worst pair': percent(worstPair),
      'Width, against labels alone': width.toFixed(2),
    };
  },
);
