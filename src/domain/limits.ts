export const MEGABYTE: number = 1024 * 1024;

/** Ceilings on input, set well above real use so that a hostile or broken file is refused before memory runs out. */
export const LIMITS = {
  /** One request or response body once decompressed, and one stream from start to end. */
  bodyBytes: 64 * MEGABYTE,
  /** One table, cassette or HAR once decompressed. */
  fileBytes: 256 * MEGABYTE,
  /** Levels of nesting in JSON and YAML. */
  nesting: 200,
  yamlAliases: 10_000,
  rows: 2_000_000,
  redirects: 20,
  /** In a service's memory: one captured call's traffic, and all the calls that are waiting to be stored. */
  captureBytes: 64 * MEGABYTE,
  /** Recorded searches that one top-up asks again, once more than `sameTimeHours` have passed since they were. */
  rechecks: 20,
  sameTimeHours: 1,
  /** What one trial sends and receives, unless its scenario says otherwise. */
  trialRequests: 3000,
  trialMegabytes: 1024,
  /** Where nothing measured the web, searches this close still count as made at comparable times. */
  sameDayHours: 24,
} as const;

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / MEGABYTE)} MB`;
}
