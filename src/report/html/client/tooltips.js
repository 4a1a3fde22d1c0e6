import { element } from './dom.js';

const tooltip = element('div.tooltip');
tooltip.setAttribute('role', 'tooltip');
tooltip.hidden = true;
document.body.append(tooltip);

/** Other scripts add ways to describe a mark. */
export const describers = [];

/** A mark's own title is taken out, or the browser would show it as well, a second later. */
function tipOf(mark) {
  const title = mark.querySelector(':scope > title');
  if (title) mark.dataset.tip = title.textContent;
  title?.remove();
  return mark.dataset.tip ?? describers.map((describe) => describe(mark)).find(Boolean);
}

document.addEventListener('pointerover', ({ target, clientX, clientY }) => {
  const tip = target.closest('svg.plot') && tipOf(target);
  tooltip.hidden = !tip;
  if (!tip) return;
  tooltip.textContent = tip;
  const left = Math.min(clientX + 12, document.documentElement.clientWidth - tooltip.offsetWidth - 8);
  const above = clientY - tooltip.offsetHeight - 12;
  tooltip.style.translate = `${Math.max(8, left)}px ${above < 0 ? clientY + 16 : above}px`;
});
for (const name of ['scroll', 'keydown']) addEventListener(name, () => (tooltip.hidden = true), true);
