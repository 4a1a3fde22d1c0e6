import { isPlaceholder, looksSecret, readsAsWords } from './credential-names.ts';
import { Scrubber } from './scrubber.ts';

const SECRET_VARIABLE = /(API_?KEY|ACCESS_KEY|SECRET_KEY|TOKEN|SECRET|PASSWORD)$/i;
/** Such as `SERPAPI_KEY`, but also `SORT_KEY` and `SSH_KEY`, so the value decides. */
const POSSIBLE_VARIABLE = /(?<!PUBLIC|CACHE)_KEY$/i;
const OPAQUE = /^(?=.*\d)\w[\w+/=-]{15,}$/;
/** Signed URLs bring a new credential with every request, so only the latest are kept. */
const MOST_REMEMBERED = 64;
const SHORTEST_IN_ERRORS = 6;

function isSecretVariable(name: string, value: string): boolean {
  if (!looksSecret(value) || /^[\d.]+$/.test(value)) return false;
  return SECRET_VARIABLE.test(name) || (POSSIBLE_VARIABLE.test(name) && OPAQUE.test(value) && !readsAsWords(value));
}

/** The credentials that one command has met: the user's own list, the environment's keys, and those seen in requests. */
export class KnownSecrets {
  readonly #configured: string[];
  readonly #seen = new Set<string>();
  #scrubber: Scrubber | undefined;

  constructor(declared: readonly string[], environment: NodeJS.ProcessEnv) {
    const fromEnvironment = Object.entries(environment).flatMap(([name, value = '']) =>
      isSecretVariable(name, value) ? [value] : [],
    );
    this.#configured = [...declared.filter((value) => !isPlaceholder(value)), ...fromEnvironment];
  }

  learn(credentials: readonly string[]): void {
    for (const credential of credentials) {
      if (!looksSecret(credential)) continue;
      if (!this.#seen.delete(credential)) this.#scrubber = undefined;
      this.#seen.add(credential);
    }
    for (const oldest of this.#seen) {
      if (this.#seen.size <= MOST_REMEMBERED) break;
      this.#seen.delete(oldest);
    }
  }

  get scrubber(): Scrubber {
    this.#scrubber ??= new Scrubber([...this.#configured, ...this.#seen]);
    return this.#scrubber;
  }

  /** For the reply to a request that carried `credentials`. An error holds no document, so a short key is removed too. */
  forReply(credentials: readonly string[], status: number): Scrubber {
    const removable = (value: string): boolean =>
      looksSecret(value) || (status >= 400 && value.length >= SHORTEST_IN_ERRORS && !isPlaceholder(value));
    const more = credentials.filter((value) => removable(value) && !this.#seen.has(value));
    return more.length === 0 ? this.scrubber : new Scrubber([...this.#configured, ...this.#seen, ...more]);
  }
}
