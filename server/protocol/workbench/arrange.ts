import { groupsOf, type Layout, type LayoutNode, paneIdsOf, type SplitRequest, type TabGroup, tidy } from './layout.ts';
import type { Pane, Placement } from './spaces.ts';

/** The part of a layout that these functions work on. None of them changes its arguments. */
export type Arrangement = Pick<Layout, 'root' | 'recentPaneIds'>;

export type Placed = Pick<Pane, 'paneId' | 'placement' | 'isPinned'>;

export interface WantedPane {
  kind: string;
  key: string;
  title: string;
  /** Stored with the pane. */
  params?: Record<string, unknown> | undefined;
  placement?: Placement | undefined;
  /** A preview tab gives way to the next preview, until it is edited or double-clicked. */
  isPreview?: boolean | undefined;
  /** Overrides `placement` for where a new pane first goes. */
  split?: SplitRequest | undefined;
}

const BOTTOM_SHARE = 0.32;

function mapGroups(node: LayoutNode, change: (group: TabGroup) => LayoutNode): LayoutNode {
  if (!('children' in node)) return change(node);
  return { ...node, children: node.children.map((child) => mapGroups(child, change)) };
}

function withGroup(root: LayoutNode, target: TabGroup, replacement: LayoutNode): LayoutNode {
  return mapGroups(root, (group) => (group === target ? replacement : group));
}

function pair(direction: 'row' | 'column', first: LayoutNode, second: LayoutNode, share: number, size = 1): LayoutNode {
  const children = [
    { ...first, size: 1 - share },
    { ...second, size: share },
  ];
  return { direction, children, size };
}

/** Named after a pane, so that a window which runs ahead of the server makes the same group as the server will. */
function freeGroupId(root: LayoutNode | null, paneId: string): string {
  const taken = new Set(groupsOf(root).map(({ groupId }) => groupId));
  let count = 1;
  while (taken.has(`group_${paneId}_${count}`)) count++;
  return `group_${paneId}_${count}`;
}

function groupOfOne(root: LayoutNode | null, paneId: string): TabGroup {
  return { groupId: freeGroupId(root, paneId), paneIds: [paneId], frontPaneId: paneId, size: 1 };
}

/** Adds a pane to the last-used group of its placement, or makes that group. It goes behind the group's front pane. */
function place({ root, recentPaneIds }: Arrangement, pane: Placed, panes: ReadonlyMap<string, Placed>): LayoutNode {
  const { paneId, placement } = pane;
  const alone = groupOfOne(root, paneId);
  if (!root) return alone;
  const placed = new Set(paneIdsOf(root));
  const lastGroupOf = (wanted: Pane['placement']): TabGroup | undefined => {
    const latest = [...recentPaneIds, ...placed].find((id) => placed.has(id) && panes.get(id)?.placement === wanted);
    return groupOf(root, latest);
  };
  const home = lastGroupOf(placement);
  if (home) return withGroup(root, home, { ...home, paneIds: [...home.paneIds, paneId] });
  if (placement === 'bottom') return pair('column', root, alone, BOTTOM_SHARE);
  const neighbour = lastGroupOf(placement === 'main' ? 'beside' : 'main');
  if (!neighbour) return pair('column', alone, root, BOTTOM_SHARE);
  const [left, right] = placement === 'main' ? [alone, neighbour] : [neighbour, alone];
  return withGroup(root, neighbour, pair('row', left, right, 0.5, neighbour.size));
}

/** Makes an arrangement hold exactly these panes, once each, with pinned ones first in their groups. */
export function reconcile(before: Arrangement, all: readonly Placed[]): Arrangement {
  const panes = new Map(all.map((pane) => [pane.paneId, pane]));
  const unplaced = new Set(panes.keys());
  const recentPaneIds = [...new Set(before.recentPaneIds)].filter((id) => panes.has(id));
  const groupIds = new Set<string>();
  const keepKnown = (group: TabGroup): TabGroup => {
    const paneIds = group.paneIds.filter((id) => unplaced.delete(id));
    const front = [group.frontPaneId, ...recentPaneIds, ...paneIds].find((id) => paneIds.includes(id));
    const groupId = groupIds.has(group.groupId) ? freeGroupId(before.root, front ?? '') : group.groupId;
    groupIds.add(groupId);
    return { ...group, groupId, paneIds, frontPaneId: front ?? '' };
  };
  let root = before.root && tidy(mapGroups(before.root, keepKnown));
  for (const pane of all) if (unplaced.has(pane.paneId)) root = tidy(place({ root, recentPaneIds }, pane, panes));
  if (!root) return { root, recentPaneIds };

  const rank = (id: string): number => (panes.get(id)?.isPinned ? 0 : 1);
  root = mapGroups(root, (group) => ({ ...group, paneIds: group.paneIds.toSorted((a, b) => rank(a) - rank(b)) }));
  // When the active pane goes, the keyboard stays in its group while that has tabs.
  const activeGroupId = groupOf(before.root, before.recentPaneIds[0])?.groupId;
  const groups = groupsOf(root);
  const active =
    groups.find(({ groupId }) => groupId === activeGroupId) ?? groupOf(root, recentPaneIds[0]) ?? groups[0];
  return { root, recentPaneIds: [...new Set([active?.frontPaneId ?? '', ...recentPaneIds])] };
}

export function groupOf(root: LayoutNode | null, paneId: string | undefined): TabGroup | undefined {
  return groupsOf(root).find((group) => paneId && group.paneIds.includes(paneId));
}

/** Brings a pane to the front. Unless it is to be the active one, it never covers the active one. */
export function bringForward(before: Arrangement, paneId: string, makeActive: boolean): Arrangement {
  const { root, recentPaneIds } = before;
  const group = groupOf(root, paneId);
  if (!root || !group || (!makeActive && group.frontPaneId === recentPaneIds[0])) return before;
  return {
    root: withGroup(root, group, { ...group, frontPaneId: paneId }),
    recentPaneIds: makeActive ? [...new Set([paneId, ...recentPaneIds])] : recentPaneIds,
  };
}

/** Puts a new pane's tab right after another's. */
function insertAfter(before: Arrangement, existingId: string, paneId: string): Arrangement {
  const group = groupOf(before.root, existingId);
  if (!before.root || !group) return before;
  const paneIds = group.paneIds.toSpliced(group.paneIds.indexOf(existingId) + 1, 0, paneId);
  return { ...before, root: withGroup(before.root, group, { ...group, paneIds }) };
}

/** Gives a new pane half of the room of another's group. */
export function splitOff(before: Arrangement, from: SplitRequest, paneId: string): Arrangement {
  const group = groupOf(before.root, from.paneId);
  if (!before.root || !group) return before;
  const halves = pair(from.direction, group, groupOfOne(before.root, paneId), 0.5, group.size);
  return { ...before, root: withGroup(before.root, group, halves) };
}

export function newPane(spaceId: string, paneId: string, wanted: WantedPane): Pane {
  const { kind, key, title, params = {}, placement = 'main', isPreview = false } = wanted;
  return { paneId, spaceId, kind, key, title, params, placement, isPinned: false, isPreview };
}

/** The panes that give way to a new one. */
export function replacedBy(pane: Pane, others: readonly Pane[]): Pane[] {
  return pane.isPreview ? others.filter((other) => other.isPreview) : [];
}

/** Places a new pane where a split or the preview that it replaces says. `reconcile` places any other. */
export function makeRoom(before: Arrangement, paneId: string, split?: SplitRequest, replaced?: Pane): Arrangement {
  if (split) return splitOff(before, split, paneId);
  return replaced ? insertAfter(before, replaced.paneId, paneId) : before;
}
