import type { Channels, Collections } from '@api';
import { applyUpdate, type ChannelUpdate, type CollectionUpdate } from '@protocol/topics.ts';
import { useCallback, useEffect, useEffectEvent, useMemo, useSyncExternalStore } from 'react';
import { connect } from './connection.ts';

type Items<Name extends keyof Collections> = ReadonlyMap<string, Collections[Name]>;

interface Mirror {
  items: ReadonlyMap<string, unknown> | undefined;
  listeners: Set<() => void>;
  stop(): void;
}

/** A collection stays subscribed this long after its last reader, so that switching tabs costs no round trip. */
const LINGER_MS = 5000;
const mirrors = new Map<string, Mirror>();

function follow<Update>(topic: string, scope: string | undefined, onUpdate: (update: Update) => void): () => void {
  const controller = new AbortController();
  const { signal } = controller;
  void connect().then((trpc) => {
    if (!signal.aborted)
      trpc.topic_follow.subscribe({ topic, scope }, { signal, onData: ({ data }) => onUpdate(data as Update) });
  });
  return () => controller.abort();
}

/** The items last pushed, or undefined until the first snapshot or while nothing watches the collection. */
export function readCollection<Name extends keyof Collections>(name: Name, scope?: string): Items<Name> | undefined {
  return mirrors.get(`${name}/${scope}`)?.items as Items<Name> | undefined;
}

/** Keeps a collection mirrored and calls `listener` after each change. Readers share one subscription. */
export function watchCollection(name: keyof Collections, scope: string | undefined, listener: () => void): () => void {
  const id = `${name}/${scope}`;
  const mirror: Mirror = mirrors.get(id) ?? {
    items: undefined,
    listeners: new Set(),
    stop: follow<CollectionUpdate<unknown>>(name, scope, (update) => {
      mirror.items = applyUpdate(mirror.items ?? new Map(), update);
      for (const each of [...mirror.listeners]) each();
    }),
  };
  mirrors.set(id, mirror);
  mirror.listeners.add(listener);
  return () => {
    mirror.listeners.delete(listener);
    setTimeout(() => {
      if (mirror.listeners.size > 0 || mirrors.get(id) !== mirror) return;
      mirrors.delete(id);
      mirror.stop();
    }, LINGER_MS);
  };
}

/** Redraws only when what `pick` returns changes, so that must not be a fresh object. */
function usePicked<Name extends keyof Collections, Value>(
  name: Name,
  scope: string | undefined,
  pick: (items: Items<Name>) => Value,
): Value | undefined {
  const subscribe = useCallback((listener: () => void) => watchCollection(name, scope, listener), [name, scope]);
  const read = (): Value | undefined => {
    const items = readCollection(name, scope);
    return items && pick(items);
  };
  return useSyncExternalStore(subscribe, read, () => undefined);
}

/** A collection's items, live. Undefined while loading. */
export function useCollection<Name extends keyof Collections>(
  name: Name,
  scope?: string,
): Collections[Name][] | undefined {
  const items = usePicked(name, scope, (all) => all);
  return useMemo(() => items && [...items.values()], [items]);
}

/** One item, live. Undefined while loading, null when there is none. */
export function useItem<Name extends keyof Collections>(
  name: Name,
  id: string,
  scope?: string,
): Collections[Name] | null | undefined {
  return usePicked(name, scope, (items) => items.get(id) ?? null);
}

/** A setting's value, live. Undefined while loading. */
export function useSetting<Value>(key: string): Value | undefined {
  return useItem('settings', key)?.value as Value | undefined;
}

export function watchChannel<Name extends keyof Channels>(
  name: Name,
  scope: string | undefined,
  listener: (update: ChannelUpdate<Channels[Name]>) => void,
): () => void {
  return follow(name, scope, listener);
}

/** Hears a channel's events. The first update is a `reset`, and so is the one after a gap. */
export function useChannel<Name extends keyof Channels>(
  name: Name,
  scope: string | undefined,
  listener: (update: ChannelUpdate<Channels[Name]>) => void,
): void {
  const onUpdate = useEffectEvent(listener);
  useEffect(() => watchChannel(name, scope, onUpdate), [name, scope]);
}
