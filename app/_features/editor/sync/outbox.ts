import type { UnconfirmedEdits } from '@protocol/files/editor.ts';
import { createStore, del, entries, set, type UseStore } from 'idb-keyval';
import type { ProjectFile } from '../monaco/api.ts';
import { Link } from './link.ts';

interface Parcel extends ProjectFile, UnconfirmedEdits {
  windowId: string;
}

const windowId = `berth-window-${crypto.getRandomValues(new Uint32Array(2)).join('-')}`;
let store: UseStore | undefined;

function outbox(): UseStore {
  // The lock lasts as long as this window, which tells others whether its parcels are still its own to deliver.
  if (!store) void navigator.locks?.request(windowId, () => new Promise(() => {}));
  store ??= createStore('berth-editor', 'outbox');
  return store;
}

/** Keeps typing that the server has not confirmed in the browser's storage, or removes it once it has. */
export function keep(id: number, file: ProjectFile, edits: UnconfirmedEdits | undefined): Promise<void> {
  const key = `${windowId}/${id}`;
  return edits ? set(key, { ...file, ...edits, windowId } satisfies Parcel, outbox()) : del(key, outbox());
}

function deliver({ projectId, path, base, sent, unsent }: Parcel): Promise<boolean> {
  const link = Link.of(projectId);
  return new Promise((resolve) => {
    const onConnect = (): void => link.send({ type: 'open', id, path, recover: { base, sent, unsent } });
    const id = link.join({
      onConnect,
      onDisconnect: () => {},
      onEvent: ({ type }) => {
        link.leave(id);
        resolve(type === 'opened');
      },
    });
    onConnect();
  });
}

/** Hands the server what other windows typed while offline, as soon as they are gone. What it refuses is kept. */
export async function deliverLeftovers(): Promise<void> {
  const parcels = (): Promise<[string, Parcel][]> => entries(outbox());
  const deliverAll = async (from: string): Promise<void> => {
    for (const [key, parcel] of await parcels()) {
      if (parcel.windowId === from && (await deliver(parcel))) await del(key, outbox());
    }
  };
  const others = new Set((await parcels()).map(([, parcel]) => parcel.windowId).filter((each) => each !== windowId));
  await Promise.all(
    [...others].map((other) => navigator.locks?.request(other, () => deliverAll(other)) ?? deliverAll(other)),
  );
}
