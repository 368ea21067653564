import {
  bringForward,
  makeRoom,
  newPane,
  reconcile,
  replacedBy,
  type WantedPane,
} from '@protocol/workbench/arrange.ts';
import type { Layout, SplitRequest } from '@protocol/workbench/layout.ts';
import type { Pane } from '@protocol/workbench/spaces.ts';

/** A tab that this window shows before the server has stored it. */
export interface Opening {
  pane: Pane;
  split: SplitRequest | undefined;
  /** The layout's revision from which on the server's word counts. Unknown until the server answers. */
  revision?: number;
}

export interface Tabs {
  panes: Pane[];
  layout: Layout;
}

const openings = new Set<Opening>();
let answered: Promise<unknown> = Promise.resolve();

export function startOpening(spaceId: string, wanted: WantedPane): Opening {
  const digits = [...crypto.getRandomValues(new Uint8Array(5))].map((byte) => byte.toString(16).padStart(2, '0'));
  const opening = { pane: newPane(spaceId, `pane_${digits.join('')}`, wanted), split: wanted.split };
  openings.add(opening);
  return opening;
}

/** Sends changes to the tabs one after the other, so that none overtakes the opening of a tab that it names. */
export function inTurn<Value>(send: () => Promise<Value>): Promise<Value> {
  const answer = answered.then(send);
  answered = answer.catch(() => {});
  return answer;
}

/** The server's tabs as they will be once it has opened those that are on their way. */
export function withOpenings(stored: Tabs): Tabs {
  let { panes, layout } = stored;
  for (const opening of openings) {
    const { pane, split, revision = Number.POSITIVE_INFINITY } = opening;
    if (pane.spaceId !== layout.spaceId) continue;
    if (stored.layout.revision >= revision || stored.panes.some(({ paneId }) => paneId === pane.paneId)) {
      openings.delete(opening);
    } else if (!panes.some(({ kind, key }) => kind === pane.kind && key === pane.key)) {
      const replaced = replacedBy(pane, panes);
      panes = [...panes.filter((other) => !replaced.includes(other)), pane];
      const placed = reconcile(makeRoom(layout, pane.paneId, split, replaced[0]), panes);
      layout = { ...layout, ...bringForward(placed, pane.paneId, true) };
    }
  }
  return { panes, layout };
}
