import type { ChannelUpdate } from '../../protocol/topics.ts';
import { Topic } from './topic.ts';

interface Entry<Event> {
  event: Event;
  scope: string | undefined;
}

/** Events that are pushed to the UI, in order. */
export class Channel<Event> extends Topic<ChannelUpdate<Event>, Entry<Event>> {
  emit(event: Event, scope?: string): void {
    this.append({ event, scope });
  }

  protected startAfresh(): ChannelUpdate<Event> {
    return { type: 'reset' };
  }

  protected summarise(entries: Entry<Event>[], scope: string | undefined): ChannelUpdate<Event> | undefined {
    const events = entries.filter((entry) => scope === undefined || entry.scope === scope).map(({ event }) => event);
    return events.length > 0 ? { type: 'events', events } : undefined;
  }
}
