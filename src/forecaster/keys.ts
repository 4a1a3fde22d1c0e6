/** A replay needs no key, but an SDK will not start without one, so a missing key is only an error once refused. */
export function keyFrom(variable: string | undefined): string {
  return (variable && process.env[variable]?.trim()) || 'none';
}

/** What to add to an error with this HTTP status. */
export function keyAdvice(status: unknown, variable: string | undefined): string {
  return status === 401 && variable ? ` Set ${variable} to a valid key.` : '';
}
