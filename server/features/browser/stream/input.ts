import type { CDPSession } from 'puppeteer-core';
import type { PaneMessage } from '../../../protocol/browser/browser-stream.ts';
import { keyEventFor, modifiersFor, type Platforms } from './keys.ts';

export type InputMessage = Exclude<PaneMessage, { type: 'ack' | 'view' | 'paste' | 'choose' | 'find' }>;

/** Gives the page a real input event. It resolves once the page has handled it. */
export function dispatchInput(
  cdp: CDPSession,
  message: InputMessage,
  platforms: Platforms,
  pageScale: number,
): Promise<unknown> {
  const at = ({ x, y }: { x: number; y: number }): { x: number; y: number } => ({ x: x / pageScale, y: y / pageScale });
  switch (message.type) {
    case 'mouse': {
      const { action: type, button, buttons, clickCount } = message;
      const modifiers = modifiersFor(message.modifiers, platforms);
      return cdp.send('Input.dispatchMouseEvent', { type, ...at(message), button, buttons, clickCount, modifiers });
    }
    case 'wheel': {
      const { deltaX, deltaY, modifiers } = message;
      return cdp.send('Input.dispatchMouseEvent', { type: 'mouseWheel', ...at(message), deltaX, deltaY, modifiers });
    }
    case 'touch': {
      const touchPoints = message.points.map((point) => ({ id: point.id, ...at(point) }));
      return cdp.send('Input.dispatchTouchEvent', { type: message.action, touchPoints });
    }
    case 'key':
      return cdp.send('Input.dispatchKeyEvent', keyEventFor(message, platforms));
    case 'text':
      return cdp.send('Input.insertText', { text: message.text });
    case 'compose': {
      const { text } = message;
      return cdp.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
    }
    case 'edit':
      return cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', commands: [message.command] });
  }
}
