import { element } from './dom.js';

const tooltip = element('div.tooltip');
tooltip.setAttribute('role', 'tooltip');
tooltip.hidden = true;
document.body.append(tooltip);

/** A mark's own title is taken out, or the browser would show it as well, a second later. */
function tipOf(mark) {
  const title = mark.querySelector(':scope > title');
  if (title) mark.dataset.tip = title.textContent;
  title?.remove();
  return mark.dataset.tip;
}

/** With no text, it hides. */
export function showTooltip(tip, { clientX, clientY }) {
  tooltip.hidden = !tip;
  if (!tip) return;
  tooltip.textContent = tip;
  const left = Math.min(clientX + 12, document.documentElement.clientWidth - tooltip.offsetWidth - 8);
  const above = clientY - tooltip.offsetHeight - 12;
  tooltip.style.translate = `${Math.max(8, left)}px ${above < 0 ? clientY + 16 : above}px`;
}

document.addEventListener('pointerover', (event) =>
  showTooltip(event.target.closest('svg.plot') && tipOf(event.target), event),
);
for (const name of ['scroll', 'keydown']) addEventListener(name, () => (tooltip.hidden = true), true);
