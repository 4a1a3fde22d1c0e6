import { addressWith, go, NO_QUESTION } from './address.js';
import { answerText, decimal } from './dom.js';
import { forecastsOf, outcomeOf, questionsById, study } from './study.js';
import { showTooltip } from './tooltips.js';

/** In the plot's own units. */
const REACH = 10;

function tipOn(question, candidate) {
  const pair = study.pairs.find(({ sides }) => study.configs[sides[1]] === candidate);
  const answers = forecastsOf(question, pair).map(
    ({ config, answer, score }) =>
      `${config}: ${answerText(answer, 2, 60)}${question.kind ? ` (${decimal(score, 3)})` : ''}`,
  );
  return [question.text.slice(0, 200) || question.id, ...answers, `outcome: ${outcomeOf(question)}`].join('\n');
}

/** The dots are a few paths, which keeps a large page light, so the one under the pointer is found by distance. */
function followPointer(group) {
  const [plot, ring] = [group.ownerSVGElement, group.querySelector('circle')];
  const { candidate } = group.closest('figure').dataset;
  let dots;

  function nearest({ clientX, clientY }) {
    const at = new DOMPoint(clientX, clientY).matrixTransform(plot.getScreenCTM().inverse());
    dots ??= JSON.parse(group.dataset.dots);
    let found = { distance: REACH };
    for (const [id, x, y] of dots) {
      const distance = Math.hypot(x - at.x, y - at.y);
      if (distance < found.distance) found = { id, x, y, distance };
    }
    return found;
  }

  plot.addEventListener('pointermove', (event) => {
    const { id, x = 0, y = 0 } = nearest(event);
    const question = questionsById.get(id);
    plot.classList.toggle('pointing', Boolean(question));
    ring.setAttribute('transform', `translate(${x},${y})`);
    showTooltip(question && tipOn(question, candidate), event);
  });
  plot.addEventListener('click', (event) => {
    const { id } = nearest(event);
    showTooltip(undefined, event);
    if (id !== undefined) go(addressWith({ ...NO_QUESTION, candidate, question: id }));
  });
}

for (const group of document.querySelectorAll('.plot .questions')) followPointer(group);
