import { LRUCache } from 'lru-cache';
import { Channel } from '../../core/index.ts';
import type { Policy, PolicyNotice } from '../../protocol/models/policies.ts';

const KEPT = 100;
/** An agent's turn sends the same text many times, and the user need hear of it only once. */
const QUIET_MS = 10 * 60 * 1000;

/** What the policies did lately. A notice never holds the text that was found. */
export class Notices {
  readonly channel = new Channel<PolicyNotice>();
  recent: PolicyNotice[] = [];
  private readonly told = new LRUCache<string, true>({ max: 1000, ttl: QUIET_MS });

  tell(policyId: string, action: Policy['action'], message: string, sameAs: string = message): void {
    const key = `${policyId} ${action} ${sameAs}`;
    if (this.told.has(key)) return;
    this.told.set(key, true);
    const notice = { at: Date.now(), policyId, action, message };
    this.recent = [notice, ...this.recent].slice(0, KEPT);
    this.channel.emit(notice);
  }
}
