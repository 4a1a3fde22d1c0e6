/** Whether a URL is on a host given as a name, `*.name` for any subdomain, `name:port`, or a whole origin. */
export function isOnHost(url: URL, pattern: string): boolean {
  if (pattern.startsWith('*.')) return url.hostname.endsWith(pattern.slice(1));
  return url.hostname === pattern || url.host === pattern || url.origin === pattern;
}
