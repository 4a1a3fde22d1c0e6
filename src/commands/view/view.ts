import { InputError } from '../../domain/errors.ts';
import { type PageReply, startPageServer } from '../../traffic/serve/page-server.ts';
import type { CompareOptions } from '../compare.ts';
import { CHANGED, type Snapshot, takeSnapshot } from './snapshot.ts';

export interface ViewOptions extends Omit<CompareOptions, 'onLoad'> {
  /** By default any that is free. */
  port?: number | undefined;
}

export interface Viewer {
  /** The page's address, on loopback. */
  url: string;
  close(): Promise<void>;
}

/** Pages that were loaded before the latest few changes must be reloaded. */
const KEPT_SNAPSHOTS = 4;

const json = (value: object): PageReply => ({ type: 'application/json', body: JSON.stringify(value) });

/**
 * Serves the report of `compare` on loopback until it is closed, and reads each transcript when it is opened. It
 * writes nothing and, once it has compared, holds no lock, so a replay can run beside it; reloading the page shows the new runs.
 *
 * @example
 * const viewer = await view('recordings/rates.db');
 * console.log(viewer.url);
 * await viewer.close();
 */
export async function view(source: string, options: ViewOptions = {}): Promise<Viewer> {
  if (typeof source !== 'string') throw new InputError('view takes the path of a recording or of a scenario.');
  const { port = 0, ...choices } = options;
  const job = { source, options: choices };
  const snapshots: Snapshot[] = [await takeSnapshot(job)];
  let refreshing: Promise<void> | undefined;

  async function refresh(): Promise<void> {
    if (!snapshots[0]?.isOutdated()) return;
    snapshots.unshift(await takeSnapshot(job));
    await snapshots.splice(KEPT_SNAPSHOTS)[0]?.close();
  }

  async function answer({ pathname, searchParams }: URL): Promise<PageReply | undefined> {
    if (pathname === '/') {
      refreshing ??= refresh().finally(() => (refreshing = undefined));
      await refreshing;
      return { type: 'text/html', body: snapshots[0]?.page() ?? '' };
    }
    if (pathname !== '/audits' && pathname !== '/question') return undefined;
    const snapshot = snapshots.find(({ version }) => version === searchParams.get('page'));
    if (!snapshot) throw new InputError(CHANGED);
    if (pathname === '/audits') return json(await snapshot.audits());
    const sides = searchParams.get('sides')?.split(',').map(Number);
    const evidence = await snapshot.question(searchParams.get('id') ?? '', sides);
    return evidence && json(evidence);
  }

  async function closeSnapshots(): Promise<void> {
    await refreshing?.catch(() => {});
    await Promise.all(snapshots.map((snapshot) => snapshot.close()));
  }

  try {
    const server = await startPageServer(answer, port);
    return { url: server.url, close: () => server.close().finally(closeSnapshots) };
  } catch (error) {
    await closeSnapshots();
    throw error;
  }
}
