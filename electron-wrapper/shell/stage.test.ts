import { expect, test } from '@jest/globals';
import { Stage } from './stage.ts';

const box = { x: 0, y: 40, width: 600, height: 400 };

/** A window's views from back to front, ordered as Electron documents it. */
function openWindow(stage: Stage) {
  const layers: unknown[] = ['workbench'];
  const contentView = {
    removeChildView: (view: unknown) => layers.splice(layers.indexOf(view), 1),
    addChildView(view: unknown, index = layers.length) {
      if (layers.includes(view)) layers.push(...contentView.removeChildView(view));
      else layers.splice(index, 0, view);
    },
  };
  const window = { contentView, isDestroyed: () => false, isFocused: () => false };
  const workbench = { window, contents: { getZoomFactor: () => 1 } } as never;
  stage.open(workbench);
  return { layers, workbench };
}

test('a view lies behind a workbench until it is placed, follows the window in use, and outlives it', () => {
  const stage = new Stage();
  const [first, second] = [openWindow(stage), openWindow(stage)];
  const native = { setBounds: () => {} };
  stage.add({ targetId: 'page', native, contents: { isFocused: () => false } } as never);
  const place = ({ workbench }: typeof first, at: typeof box | null) =>
    stage.place(workbench, { targetId: 'page', box: at, hasKeyboard: false });
  expect(first.layers).toEqual([native, 'workbench']);
  place(first, box);
  expect(first.layers).toEqual(['workbench', native]);
  place(first, null);
  expect(first.layers).toEqual([native, 'workbench']);
  place(second, box);
  place(first, null);
  expect([first.layers, second.layers]).toEqual([['workbench'], ['workbench', native]]);
  stage.close(second.workbench);
  expect([first.layers, second.layers]).toEqual([[native, 'workbench'], ['workbench']]);
});
