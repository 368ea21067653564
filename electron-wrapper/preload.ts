// Runs in the workbench alone. The views of tabs have no preload script.
import { contextBridge, ipcRenderer } from 'electron';
import type { DesktopBridge, DesktopEvent } from '../server/protocol/workbench/desktop.ts';

const bridge: DesktopBridge = {
  placeView: (place) => ipcRenderer.send('placeView', place),
  chooseFolder: () => ipcRenderer.invoke('chooseFolder'),
  listen(listener) {
    const forward = (_: unknown, event: DesktopEvent): void => listener(event);
    ipcRenderer.on('event', forward);
    return () => void ipcRenderer.off('event', forward);
  },
};
contextBridge.exposeInMainWorld('berthDesktop', bridge);
