import type { WebSocket } from 'ws';
import { ViewerMessage } from '../../protocol/processes/terminal.ts';
import type { Session } from './session.ts';
import { Viewer } from './viewer.ts';

const RECEIPT_MS = 500;
const MAX_REMEMBERED_WINDOWS = 100;
const CLOSE_INVALID_DATA = 1007;

function parse(data: string): ViewerMessage | undefined {
  try {
    return ViewerMessage.parse(JSON.parse(data));
  } catch {
    return undefined;
  }
}

/** Connects a window to a terminal. `viewerId` stays the same when that window connects again. */
export function attach(socket: WebSocket, session: Session, viewerId: string): void {
  const { screen, lastInputs } = session;
  const viewer = new Viewer(socket, screen);
  let receipt: NodeJS.Timeout | undefined;
  const sendReceipt = (): void => {
    receipt = undefined;
    viewer.send({ type: 'received', sequence: lastInputs.get(viewerId) ?? 0 });
  };
  for (const id of [...lastInputs.keys()].slice(0, -MAX_REMEMBERED_WINDOWS)) if (id !== viewerId) lastInputs.delete(id);
  socket.on('message', (data) => {
    const message = parse(String(data));
    switch (message?.type) {
      case 'input':
        receipt ??= setTimeout(sendReceipt, RECEIPT_MS);
        if (message.sequence <= (lastInputs.get(viewerId) ?? 0)) return;
        lastInputs.set(viewerId, message.sequence);
        return session.type(message.isBinary ? Buffer.from(message.data, 'latin1') : message.data);
      case 'resize':
        return screen.resize({ columns: message.columns, rows: message.rows });
      case 'colors':
        screen.colors = message;
        return;
      case 'drawn':
        return viewer.noteDrawn(message.bytes);
      case 'shown':
        return viewer.noteShown();
      default:
        socket.close(CLOSE_INVALID_DATA, 'That is not a terminal message.');
    }
  });
  const stop = session.disposed.on(() => socket.close());
  socket.once('close', () => {
    stop();
    clearTimeout(receipt);
  });
}
