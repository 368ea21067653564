import { once } from 'node:events';
import { WebSocket } from 'ws';
import { FRAME_KINDS } from '../../../protocol/browser/browser.ts';
import type { PaneMessage } from '../../../protocol/browser/browser-stream.ts';
import { defer, type TestBerth, until } from '../../../testing/index.ts';

export interface TestPane {
  socket: WebSocket;
  /** How many fast frames have come. */
  frames: number;
  send(message: PaneMessage): void;
  click(selector: string): Promise<void>;
  press(key: string, more?: Partial<Extract<PaneMessage, { type: 'key' }>>): void;
}

export async function evaluate<Value = unknown>(berth: TestBerth, tabId: string, expression: string): Promise<Value> {
  return (await berth.call('browser_evaluate', { tabId, expression })).value as Value;
}

/** Takes a tab's stream as its pane does, and resolves once the first picture has come. */
export async function attachPane(
  berth: TestBerth,
  tabId: string,
  { isMac = false, acknowledges = true, tool = 'tab_attach' as 'tab_attach' | 'tab_attach_devtools' } = {},
): Promise<TestPane> {
  const { ticket } = await berth.call(tool, { tabId });
  const socket = new WebSocket(`${berth.instance.url.replace('http', 'ws')}/api/stream/${ticket}`);
  defer(() => socket.terminate());
  const send = (message: PaneMessage): void => socket.send(JSON.stringify(message));
  const pane: TestPane = {
    ...{ socket, send, frames: 0 },
    click: async (selector) => {
      const box = `document.querySelector(${JSON.stringify(selector)}).getBoundingClientRect().toJSON()`;
      const { x, y, width, height } = await until(() =>
        evaluate<Record<'x' | 'y' | 'width' | 'height', number>>(berth, tabId, box),
      );
      const at = { type: 'mouse', x: x + width / 2, y: y + height / 2, modifiers: 0 } as const;
      send({ ...at, action: 'mouseMoved', button: 'none', buttons: 0, clickCount: 0 });
      send({ ...at, action: 'mousePressed', button: 'left', buttons: 1, clickCount: 1 });
      send({ ...at, action: 'mouseReleased', button: 'left', buttons: 0, clickCount: 1 });
    },
    press: (key, more) => {
      const plain = { key, code: key, keyCode: 0, location: 0, isRepeat: false, text: '', modifiers: 0 };
      for (const isDown of [true, false]) send({ type: 'key', ...plain, ...more, isDown });
    },
  };
  socket.on('message', (data: Buffer, isBinary) => {
    if (isBinary && data[0] === FRAME_KINDS.fast) pane.frames++;
    if (isBinary && acknowledges) send({ type: 'ack' });
  });
  await once(socket, 'open');
  send({ type: 'view', width: 800, height: 600, pixelRatio: 1, prefersDark: false, isMac });
  await until(() => pane.frames > 0);
  return pane;
}
