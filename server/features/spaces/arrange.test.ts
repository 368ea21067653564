import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { type Arrangement, bringForward, type Placed, reconcile, splitOff } from '../../protocol/workbench/arrange.ts';
import { groupsOf, type LayoutNode, paneIdsOf } from '../../protocol/workbench/layout.ts';
import { PLACEMENTS, type Placement } from '../../protocol/workbench/spaces.ts';

const EMPTY: Arrangement = { root: null, recentPaneIds: [] };
const placed = (paneId: string, placement: Placement = 'main'): Placed => ({ paneId, placement, isPinned: false });

function sketch(node: LayoutNode | null): string {
  if (!node) return '';
  if (!('children' in node)) return node.paneIds.join('');
  return `(${node.children.map(sketch).join(node.direction === 'row' ? '|' : '/')})`;
}

test('editors, the pane beside them and the strip below take the same places in whatever order they open', () => {
  const panes = [placed('e'), placed('w', 'beside'), placed('t', 'bottom')];
  fc.assert(
    fc.property(fc.shuffledSubarray(panes, { minLength: 3 }), (order) => {
      expect(sketch(reconcile(EMPTY, order).root)).toBe('((e|w)/t)');
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('a split halves one group and leaves the others their room', () => {
  const panes = [placed('e'), placed('w', 'beside')];
  const split = splitOff(reconcile(EMPTY, panes), { paneId: 'e', direction: 'row' }, 'f');
  const { root } = reconcile(split, [...panes, placed('f')]);
  expect(sketch(root)).toBe('(e|f|w)');
  expect(groupsOf(root).map(({ size }) => size)).toEqual([0.25, 0.25, 0.5]);
});

test('closing the active tab hands over to the one used before it in its group', () => {
  const panes = [placed('a'), placed('b'), placed('c'), placed('t', 'bottom')];
  const used = ['b', 't', 'c'].reduce((layout, id) => bringForward(layout, id, true), reconcile(EMPTY, panes));
  const after = reconcile(used, panes.toSpliced(2, 1));
  expect(after.recentPaneIds[0]).toBe('b');
  expect(groupsOf(after.root)[0]?.frontPaneId).toBe('b');
});

test('a pane opened in the background comes to the front only where it does not cover the active one', () => {
  const layout = reconcile(EMPTY, [placed('a'), placed('b'), placed('t', 'bottom'), placed('u', 'bottom')]);
  const after = bringForward(bringForward(layout, 'b', false), 'u', false);
  expect(groupsOf(after.root).map((group) => group.frontPaneId)).toEqual(['a', 'u']);
  expect(after.recentPaneIds[0]).toBe('a');
});

test('any arrangement becomes a sound one that holds each pane once', () => {
  const id = fc.constantFrom(...'abcdefgh');
  const size = fc.double({ min: 0.001, max: 1, noNaN: true });
  const { node } = fc.letrec<{ node: LayoutNode }>((tie) => ({
    node: fc.oneof(
      { maxDepth: 4 },
      fc.record({ groupId: id, paneIds: fc.array(id, { maxLength: 4 }), frontPaneId: id, size }),
      fc.record({
        direction: fc.constantFrom('row', 'column'),
        children: fc.array(tie('node'), { maxLength: 3 }),
        size,
      }),
    ),
  }));
  const pane = fc.record({ paneId: id, placement: fc.constantFrom(...PLACEMENTS), isPinned: fc.boolean() });
  const panes = fc.uniqueArray(pane, { selector: ({ paneId }) => paneId, minLength: 1 });
  const checkSplits = (split: LayoutNode): void => {
    if (!('children' in split)) return;
    expect(split.children.length).toBeGreaterThan(1);
    expect(split.children.reduce((sum, child) => sum + child.size, 0)).toBeCloseTo(1);
    for (const child of split.children) {
      expect(child).not.toHaveProperty('direction', split.direction);
      checkSplits(child);
    }
  };
  fc.assert(
    fc.property(node, fc.array(id), panes, (root, recentPaneIds, all) => {
      const after = reconcile({ root, recentPaneIds }, all);
      const groups = groupsOf(after.root);
      expect(paneIdsOf(after.root).sort()).toEqual(all.map(({ paneId }) => paneId).sort());
      expect(new Set(groups.map(({ groupId }) => groupId)).size).toBe(groups.length);
      expect(groups.map((group) => group.frontPaneId)).toContain(after.recentPaneIds[0]);
      for (const { paneIds, frontPaneId } of groups) {
        expect(paneIds).toContain(frontPaneId);
        const pins = paneIds.map((each) => Number(all.find(({ paneId }) => paneId === each)!.isPinned));
        expect(pins).toEqual(pins.toSorted().reverse());
      }
      checkSplits(after.root!);
    }),
    { seed: 1, numRuns: 300 },
  );
});
