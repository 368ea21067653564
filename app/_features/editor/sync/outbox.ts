import type { UnconfirmedEdits } from '@protocol/editor.ts';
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

/** Hands the server what closed or reloaded windows typed while they were offline. What it refuses is kept. */
export async function deliverLeftovers(): Promise<void> {
  const run = async (): Promise<void> => {
    const alive = (await navigator.locks?.query())?.held?.map(({ name }) => name) ?? [];
    for (const [key, parcel] of await entries<string, Parcel>(outbox())) {
      if (parcel.windowId !== windowId && !alive.includes(parcel.windowId) && (await deliver(parcel)))
        await del(key, outbox());
    }
  };
  await (navigator.locks?.request('berth-outbox', run) ?? run());
}
