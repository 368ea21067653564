import { LRUCache } from 'lru-cache';
import { newSecret } from '../ids.ts';

const MAX_OUTSTANDING = 10_000;

/** Unguessable, short-lived names for something that a tool call has authorised. */
export class Tickets<Value extends object> {
  private readonly issued: LRUCache<string, Value>;

  constructor(lifetimeMs: number) {
    this.issued = new LRUCache({ max: MAX_OUTSTANDING, ttl: lifetimeMs });
  }

  issue(value: Value): string {
    const ticket = newSecret();
    this.issued.set(ticket, value);
    return ticket;
  }

  /** Looks a ticket up and leaves it valid. */
  read(ticket: string): Value | undefined {
    return this.issued.get(ticket);
  }

  /** Uses a ticket up. */
  redeem(ticket: string): Value | undefined {
    const value = this.issued.get(ticket);
    this.issued.delete(ticket);
    return value;
  }
}
