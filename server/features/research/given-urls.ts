import { hashSecret } from '../../core/index.ts';
import { clientIdOf, type Delegate } from '../../protocol/caller.ts';
import type { Agents } from '../agent/index.ts';
import { addressesIn, keyOf } from './addresses.ts';

const MAX_REMEMBERED = 20_000;
const MAX_FROM_ONE_PAGE = 5000;

/** The addresses that a model was given, and so did not compose. Requesting one of them carries no project text away. */
export class GivenUrls {
  /** Hashes, the oldest first, so that long addresses take no more room than short ones. */
  private readonly found = new Set<string>();

  constructor(private readonly agents: Agents) {}

  /** Notes a search's results, or a page's links. */
  add({ projectId }: Delegate, urls: string[]): void {
    for (const url of urls.slice(0, MAX_FROM_ONE_PAGE)) {
      // Its fragment may be left off, but not changed: a page's scripts can read it.
      for (const form of [url, url.replace(/#.*/, '')]) {
        const hash = hashSecret(`${projectId} ${keyOf(form)}`);
        this.found.delete(hash);
        this.found.add(hash);
      }
    }
    for (const oldest of this.found) {
      if (this.found.size <= MAX_REMEMBERED) break;
      this.found.delete(oldest);
    }
  }

  async has(caller: Delegate, url: string): Promise<boolean> {
    const key = keyOf(url);
    if (this.found.has(hashSecret(`${caller.projectId} ${key}`))) return true;
    if (caller.kind !== 'agent') return false;
    // A worker's task was written by a model, so only the messages of its root conversation are the user's.
    const entries = await this.agents.entries(clientIdOf(caller.id));
    return entries.some(
      ({ kind, text }) =>
        kind === 'user' &&
        addressesIn(text, { needsScheme: false }).some((each) =>
          [each, each.replace(/#.*/, '')].map(keyOf).includes(key),
        ),
    );
  }
}
