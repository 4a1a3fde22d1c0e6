import {
  credentialField,
  isCredentialHeader,
  looksSecret,
  type RedactionRules,
  readsAsWords,
} from './credential-names.ts';
import { type Found, redactHeaders, redactUrl } from './redact-request.ts';

/** `--api-key VALUE`, `--api-key=VALUE`, `API_KEY=VALUE` and `"apiKey": "VALUE"`. Looking ahead lets a value be a name too. */
const NAMED_VALUE = /(?<![\w-])(?=(?:(--?[a-z][\w.-]*)\s+|([\w.-]+)(?:=|":\s*))["']?([^\s"'&;]+))/gi;
const HEADER = /([\w-]+): +((?:Bearer |Basic )?[^\s"']+)/g;
const ADDRESS = /\b[a-z]+:\/\/[^\s"']+/gi;
/** How the usual vendors' keys begin. */
const BARE_KEY = /(?<![^\s"'=])(?:sk|tvly|pplx|fc|xai|gsk|hf|jina)[-_](?=[\w-]*\d)[\w-]{12,}(?![^\s"'])/g;
const FILE = /^[~.]*\/|\.[a-z]{2,4}$|^\$/;

/** The credentials among a command's arguments, which may be whole lines of shell. */
export function credentialsInCommand(words: readonly string[], rules: RedactionRules): string[] {
  const line = words.join(' ');
  const found: Found = { credentials: [...(line.match(BARE_KEY) ?? [])], guessed: [] };
  for (const [, flag, variable, value = ''] of line.matchAll(NAMED_VALUE)) {
    const name = (flag ?? variable ?? '').replace(/^-+/, '');
    if (FILE.test(value) || value.startsWith('-') || rules.keep.includes(name)) continue;
    // Such as `--tavily-key`, but also `--sort-key`, so the value decides.
    const isLikely = isCredentialHeader(name.toLowerCase(), []) && /\d/.test(value) && !readsAsWords(value);
    if (isLikely || credentialField(name, value, rules) === 'certain') found.credentials.push(value);
  }
  for (const [, name = '', value = ''] of line.matchAll(HEADER))
    redactHeaders({ [name.toLowerCase()]: value }, rules, found);
  for (const address of line.match(ADDRESS) ?? []) redactUrl(address, rules, found);
  return found.credentials.filter(looksSecret);
}
