import { decimal, element } from './dom.js';
import { study } from './study.js';

function bar(chance, highest) {
  if (chance === undefined) return element('td', '-');
  const fill = element('span.chance');
  fill.style.setProperty('--size', chance / highest);
  return element('td', fill, element('span.figure', decimal(chance < 0.0005 ? 0 : chance, 3)));
}

/** Each side's chances for a choice or numeric question, side by side and to one scale. */
export function distributions({ bars }, { sides }) {
  if (!bars) return null;
  const highest = Math.max(...sides.flatMap((side) => bars.heights[side] ?? []));
  const rows = bars.labels.map((label, at) =>
    element(
      at === bars.happened ? 'tr.happened' : 'tr',
      element('th', label, at === bars.happened && element('span.chip', 'outcome')),
      sides.map((side) => bar(bars.heights[side]?.[at], highest)),
    ),
  );
  const head = element(
    'tr',
    element('td'),
    sides.map((side) => element('th', study.configs[side])),
  );
  return element('table.distributions', element('thead', head), element('tbody', rows));
}
