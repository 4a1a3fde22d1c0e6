import type { Progress } from '../domain/progress.ts';
import { clip, oneLine } from './plain-text.ts';

const BAR_CELLS = 20;

function duration(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / 1000);
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** Where a run stands, within `width` columns. The bar gives way first, then the label. */
export function progressLine(label: string, progress: Progress, left: number | null, width: number): string {
  const { done, total, liveCalls, failed } = progress;
  const time = left === null || done >= total ? '' : `, ${duration(left)} left`;
  const counts = `${done}/${total}${time}, ${liveCalls} live, ${failed} failed`;
  const name = clip(oneLine(label), Math.max(8, width - counts.length - 1));
  const cells = Math.min(BAR_CELLS, width - name.length - counts.length - 2);
  const filled = Math.floor((cells * Math.min(done, total)) / Math.max(total, 1));
  const bar = cells < 5 ? '' : `${'█'.repeat(filled)}${'░'.repeat(cells - filled)} `;
  return clip(`${name} ${bar}${counts}`, width);
}
