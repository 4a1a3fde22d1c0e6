import type { SearchProvider } from '../../domain/provider.ts';
import { isOnHost } from '../../evidence/hosts.ts';
import { SEARCH_APIS } from '../../providers/index.ts';
import type { EvidenceAddress } from '../../store/evidence-addresses.ts';

export interface Source {
  provider: string;
  origin: string;
}

/** Where a recording's evidence came from. It takes the place of a scenario's `evidence.sources`. */
export class Sources {
  readonly #recorded: { provider: string | null; url: URL }[];
  readonly #providers: readonly SearchProvider[];
  readonly #declared: readonly Source[];

  constructor(addresses: EvidenceAddress[], declared: readonly Source[], own: readonly SearchProvider[]) {
    this.#recorded = addresses.map(({ provider, address }) => ({ provider, url: new URL(address) }));
    this.#providers = [...own, ...SEARCH_APIS];
    this.#declared = declared;
  }

  isEmpty(): boolean {
    return this.#recorded.length === 0;
  }

  /** The providers whose searches are in the recording. */
  recordedProviders(): string[] {
    return [...new Set(this.#recorded.flatMap(({ provider }) => provider ?? []))];
  }

  /** Every provider that can be asked: the pool answers in any known format. */
  providerNames(): string[] {
    return [...new Set([...this.recordedProviders(), ...this.#providers.map(({ name }) => name)])];
  }

  /** For an Inspector. */
  all(): Source[] {
    const inferred = this.#recorded.flatMap(({ provider, url }) => {
      const isShared = this.#recorded.some(
        (other) => other.provider !== null && other.provider !== provider && other.url.origin === url.origin,
      );
      return provider === null ? [] : [{ provider, origin: isShared ? new URL('.', url).href : url.origin }];
    });
    const nominal = this.#providers.map(({ name }) => ({ provider: name, origin: this.#nominalOrigin(name) }));
    return [...this.#declared, ...inferred, ...nominal];
  }

  /** Whether evidence was recorded from this URL's origin, or a search provider lives there. */
  covers(url: URL): boolean {
    return (
      this.#recorded.some((known) => known.url.origin === url.origin) ||
      this.#declared.some(({ origin }) => new URL(origin).origin === url.origin) ||
      this.#providers.some(({ hosts }) => hosts.some((host) => isOnHost(url, host)))
    );
  }

  /**
   * The address that `path` has at a provider or a recorded host. Of a provider's several addresses, one that
   * `preferred` holds comes first. Undefined for a name that is neither.
   */
  locate(name: string, path: string, preferred: (address: string) => boolean): string | undefined {
    const recorded = this.#recorded.filter(({ provider }) => provider === name).map(({ url }) => url);
    const matching = recorded.filter(({ pathname }) => path !== '/' && pathname.endsWith(path)).map(({ href }) => href);
    if (matching.length > 0) return (matching.length > 1 && matching.find(preferred)) || matching[0];
    const origin =
      recorded[0]?.origin ??
      this.#recorded.find(({ url }) => url.host === name)?.url.origin ??
      (this.#providers.some((provider) => provider.name === name) ? this.#nominalOrigin(name) : undefined);
    return origin && origin + path;
  }

  /** Where a provider that was never recorded is taken to be. `.invalid` names no real host. */
  #nominalOrigin(name: string): string {
    return `https://${name.replace(/[^a-z\d]+/gi, '-')}.provider.invalid`;
  }
}
