import { type LayoutNode, paneIdsOf, type Split, tidy } from '@protocol/workbench/layout.ts';
import { Orientation, type SerializedDockview } from 'dockview-react';

type GridNode = SerializedDockview['grid']['root'];

export const PANEL = { component: 'pane', renderer: 'always' } as const;

const across = (direction: Split['direction']): Split['direction'] => (direction === 'row' ? 'column' : 'row');

/** `length` is the node's extent along its parent's direction, and `breadth` across it. */
function toGrid(node: LayoutNode, length: number, breadth: number): GridNode {
  if ('children' in node) {
    return {
      type: 'branch',
      size: length,
      data: node.children.map((child) => toGrid(child, child.size * breadth, length)),
    };
  }
  return { type: 'leaf', size: length, data: { id: node.groupId, views: node.paneIds, activeView: node.frontPaneId } };
}

export function toDockview(
  node: LayoutNode,
  { width, height }: { width: number; height: number },
  titleOf: (paneId: string) => string | undefined,
): SerializedDockview {
  const root: Split = 'children' in node ? node : { direction: 'row', children: [{ ...node, size: 1 }], size: 1 };
  const isRow = root.direction === 'row';
  return {
    grid: {
      root: isRow ? toGrid(root, height, width) : toGrid(root, width, height),
      orientation: isRow ? Orientation.HORIZONTAL : Orientation.VERTICAL,
      width,
      height,
    },
    panels: Object.fromEntries(
      paneIdsOf(root).map((id) => [
        id,
        { id, title: titleOf(id), contentComponent: PANEL.component, renderer: PANEL.renderer },
      ]),
    ),
  };
}

function fromGrid({ data, size = 1 }: GridNode, direction: Split['direction']): LayoutNode {
  const share = Math.max(1, size);
  if (Array.isArray(data)) {
    const children = data.map((child) => fromGrid(child, across(direction)));
    const total = children.reduce((sum, child) => sum + child.size, 0);
    return {
      direction,
      size: share,
      children: children.map((child) => ({ ...child, size: Math.max(0.01, child.size / total) })),
    };
  }
  return { groupId: data.id, paneIds: data.views, frontPaneId: data.activeView ?? data.views[0] ?? '', size: share };
}

export function fromDockview({ grid }: SerializedDockview): LayoutNode | null {
  return tidy({ ...fromGrid(grid.root, grid.orientation === Orientation.HORIZONTAL ? 'row' : 'column'), size: 1 });
}

/** Shares closer than this count as equal: each window rounds them to its own pixels. */
const TOLERANCE = 0.005;

/** Whether both have the same groups in the same places, whatever tabs those hold. */
export function sameSplits(first: LayoutNode | null | undefined, second: LayoutNode | null | undefined): boolean {
  if (!first || !second) return !first && !second;
  if (!('children' in first && 'children' in second)) {
    return 'groupId' in first && 'groupId' in second && first.groupId === second.groupId;
  }
  return (
    first.direction === second.direction &&
    first.children.length === second.children.length &&
    first.children.every((child, position) => {
      const other = second.children[position];
      return Math.abs(child.size - (other?.size ?? 0)) < TOLERANCE && sameSplits(child, other);
    })
  );
}
