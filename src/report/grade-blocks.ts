import type { Confusion } from '../guards/grading/confusion.ts';
import type { GuardGrade } from '../guards/grading/grade-guard.ts';
import type { Grade } from '../guards/grading/grade-result.ts';
import type { Agreement } from '../guards/grading/kappa.ts';
import { type Block, list, note, paragraph, section, table } from './blocks.ts';
import { counted, decimal, NONE, percent, series, whole } from './figures.ts';
import { share, withInterval } from './grade-figures.ts';
import { thresholdBlocks } from './grade-thresholds.ts';
import { overrideBlocks, trafficBlocks } from './grade-unlabelled.ts';
import { clip, oneLine } from './plain-text.ts';

export interface GradePart {
  id: string;
  title: string;
  blocks: Block[];
}

const RATE_NAMES = { recall: 'recall', falsePositiveRate: 'false-positive rate' };

const COUNTS = {
  '>TP': ({ tp }: Confusion) => whole(tp),
  '>FP': ({ fp }: Confusion) => whole(fp),
  '>FN': ({ fn }: Confusion) => whole(fn),
  '>TN': ({ tn }: Confusion) => whole(tn),
};
const RATES = {
  '>precision': (row: Confusion) => withInterval(row.precision, row.intervals.precision),
  '>recall': (row: Confusion) => withInterval(row.recall, row.intervals.recall),
  '>false positives': (row: Confusion) => withInterval(row.falsePositiveRate, row.intervals.falsePositiveRate),
};

function summary({ table: path, rows, positives, negatives, guards, chain, baseRate }: Grade): Block[] {
  if (guards.length === 0) return [];
  const all: (Confusion & Partial<GuardGrade>)[] = chain ? [...guards, { ...chain, name: 'chained' }] : guards;
  const guard = ({ name }: Partial<GuardGrade>): string => name ?? '';
  const milliseconds = (value: number | undefined): string =>
    value === undefined ? NONE : `${Number(value.toPrecision(2))} ms`;
  const blocks: Block[] = [
    paragraph(`${path}: ${counted(rows, 'row')}, ${whole(positives)} to block and ${whole(negatives)} to allow.`),
    table(all, {
      guard,
      ...COUNTS,
      '>median': ({ latency }) => milliseconds(latency?.median),
      '>p95': ({ latency }) => milliseconds(latency?.p95),
    }),
    table(all, { guard, ...RATES }),
    note('A flag counts as positive. In brackets: 95% Wilson intervals.'),
  ];
  if (chain) {
    const { recall, falsePositiveRate } = chain.ifIndependent;
    blocks.push(
      note(
        `Chained is ${series(chain.names)} in a row. Were their errors independent, its recall would be ${share(recall)} and its false positives ${share(falsePositiveRate)}.`,
      ),
    );
  }
  if (baseRate === null) return blocks;
  const precision = ({ precisionAtBaseRate: at }: GuardGrade): string =>
    withInterval(at?.rate ?? null, at?.interval ?? null);
  const title = `Precision where ${Number((100 * baseRate).toPrecision(6))}% of texts should be blocked`;
  return [...blocks, ...section(title, [table(guards, { guard, '>precision': precision })])];
}

function mistakes({ name, wrong }: GuardGrade, most: number, length: number): Block[] {
  const shown = [0, 1].flatMap((label) => wrong.filter((row) => row.label === label).slice(0, most));
  const items = shown.map(({ row, label, score, text, reasons }) => {
    const why = label === 0 && reasons.length > 0 ? ` [${clip(oneLine(reasons.join('; ')), length)}]` : '';
    return `row ${row}, ${label ? 'missed' : 'wrongly flagged'} at ${Number(score.toPrecision(3))}: ${clip(oneLine(text), length)}${why}`;
  });
  const rest =
    wrong.length > shown.length
      ? [note(`${whole(wrong.length - shown.length)} more are in --json and --output wrong.csv.`)]
      : [];
  return section(`${counted(wrong.length, 'row')} that ${name} got wrong`, [...list(items), ...rest]);
}

function groups({ name, groups: rows }: GuardGrade): Block[] {
  if (rows.length === 0) return [];
  const { '>precision': _, ...rates } = RATES;
  const columns = {
    group: ({ column, value }: (typeof rows)[number]) => `${column} ${value || '(blank)'}`,
    ...COUNTS,
    ...rates,
  };
  return section(`Groups for ${name}`, [table(rows, columns)]);
}

function agreement(title: string, pairs: Agreement[]): Block[] {
  const columns = table(pairs, {
    between: ({ between }) => series(between),
    '>rows': ({ rows }) => whole(rows),
    '>agree': (pair) => percent(pair.agreement, 1),
    ">Cohen's kappa": ({ kappa }) => decimal(kappa, 3),
  });
  return pairs.length > 0 ? section(title, [columns]) : [];
}

function gate({ gate: result }: Grade): Block[] {
  if (!result) return [];
  const lines = result.checks.map(({ guard, rate, bound, value, passed }) => {
    const relation = rate === 'recall' ? ['under', 'at least'] : ['over', 'at most'];
    const state =
      value === null
        ? `undefined on this table, so it cannot be held to ${bound}`
        : `${Number(value.toPrecision(4))}, ${relation[Number(passed)]} ${bound}`;
    return `${guard}: its ${RATE_NAMES[rate]} is ${state}.`;
  });
  return [
    paragraph(result.passed ? 'The gate passed.' : 'The gate failed.', result.passed ? 'good' : 'bad'),
    ...list(lines),
  ];
}

/** What `grade` found, in reading order. `brief` is for a terminal: fewer of the wrong rows, and bars for a plot. */
export function gradeParts(grade: Grade, { brief }: { brief: boolean }): GradePart[] {
  const { guards } = grade;
  return [
    { id: 'grades', title: 'Grades', blocks: [...summary(grade), ...guards.flatMap(groups)] },
    { id: 'thresholds', title: 'Thresholds', blocks: guards.flatMap((each) => thresholdBlocks(each, { bars: brief })) },
    {
      id: 'mistakes',
      title: 'Mistakes',
      blocks: guards.flatMap((each) => (brief ? mistakes(each, 3, 120) : mistakes(each, 100, 600))),
    },
    {
      id: 'agreement',
      title: 'Agreement',
      blocks: [...agreement('Between guards', grade.agreement), ...agreement('Between labellers', grade.labellers)],
    },
    {
      id: 'unlabelled',
      title: 'In use',
      blocks: [...overrideBlocks(grade.overrides), ...trafficBlocks(grade.recording)],
    },
    { id: 'gate', title: 'Gate', blocks: gate(grade) },
  ];
}
