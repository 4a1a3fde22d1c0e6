import * as z from 'zod';

/** Lower case, in punycode, without a final dot: the form in which two names can be compared. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/\.$/, '');
}

/** A bare name such as `sec.gov/news` is read as an https address. Undefined where there is no host to read. */
export function parseAddress(text: string): URL | undefined {
  const address = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i.test(text) ? text : `https://${text}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url?.hostname ? url : undefined;
}

export function isWithin(host: string, domain: string): boolean {
  return host === domain || host.endsWith(`.${domain}`);
}

/** `pattern` is a host, with `*.` for its subdomains and `:port` for one port only. */
export function matchesHost(url: URL, pattern: string): boolean {
  const [, name = '', port] = /^(.*?)(?::(\d+))?$/.exec(pattern) ?? [];
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  return name.startsWith('*.') ? hostOf(url).endsWith(name.slice(1)) : hostOf(url) === name;
}

function nameSchema(shape: RegExp, expected: string): z.ZodType<string, string> {
  return z.string().transform((text, context) => {
    const { wildcard = '', name, port = '' } = shape.exec(text.trim())?.groups ?? {};
    const url = name === undefined ? undefined : parseAddress(name);
    if (url) return `${wildcard}${hostOf(url)}${port}`;
    context.issues.push({ code: 'custom', input: text, message: `${JSON.stringify(text)} is not ${expected}` });
    return z.NEVER;
  });
}

const NAME = String.raw`(?<name>[^\s/\\@:*?#,.][^\s/\\@:*?#,]*|\[[\da-fA-F:]+\])`;

export const domainSchema = nameSchema(
  new RegExp(String.raw`^\.?${NAME}$`),
  'a domain. Give a bare name such as sec.gov; it covers its subdomains.',
);

export const hostSchema = nameSchema(
  new RegExp(String.raw`^(?<wildcard>\*\.)?${NAME}(?<port>:\d+)?$`),
  'a host. Give a name such as api.tavily.com, *.example.com or 127.0.0.1:8080.',
);
