// What a command tells its caller about the work, and does not store.

/** Where a run stands, for a progress bar. */
export interface Progress {
  done: number;
  total: number;
  liveCalls: number;
  failed: number;
}

export interface Reproduction {
  /** How many trials were executed again, offline. */
  checked: number;
  /** One sentence for each that came out differently. */
  faults: string[];
}
