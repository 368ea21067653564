import { CLIPBOARD_WRITTEN } from '../companion/clipboard-event.ts';

declare const DevToolsAPI: { setUseSoftMenu(isSoft: boolean): void };
declare const InspectorFrontendHost: { copyText(text: string): void };

/** What the DevTools front end takes for its WebSocket. */
class RelaySocket {
  onopen?: () => void;
  onmessage?: (event: { data: string }) => void;

  constructor() {
    Object.assign(globalThis, { berthDeliver: (data: string) => this.onmessage?.({ data }) });
    // A native menu would be missing from the picture, and Chromium's clipboard is not the user's.
    DevToolsAPI.setUseSoftMenu(true);
    InspectorFrontendHost.copyText = (detail): void =>
      void dispatchEvent(new CustomEvent(CLIPBOARD_WRITTEN, { detail }));
    setTimeout(() => this.onopen?.());
  }

  send(message: string): void {
    berthReport(message);
  }

  close(): void {}
}

if (location.protocol === 'devtools:') Object.assign(globalThis, { WebSocket: RelaySocket });
