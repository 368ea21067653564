import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { Workbench } from './workbench.ts';

export interface MenuActions {
  current(): Workbench | undefined;
  newWindow(): void;
  installCommand(): void;
  stopServer(): void;
}

const SEPARATOR = { type: 'separator' } as const;

/** Only the keys that a browser would keep for itself are bound here. The workbench binds the rest, as the user likes. */
export function installMenu({ current, newWindow, installCommand, stopServer }: MenuActions): void {
  const isMac = process.platform === 'darwin';
  const command = (label: string, id: string, accelerator?: string): MenuItemConstructorOptions => ({
    label,
    accelerator,
    click: () => current()?.tell({ type: 'command', id }),
  });
  const zoom = (label: string, next: (level: number) => number): MenuItemConstructorOptions => ({
    label,
    click: () => {
      const contents = current()?.contents;
      contents?.setZoomLevel(next(contents.getZoomLevel()));
    },
  });
  const file: MenuItemConstructorOptions[] = [
    command('Open Folder…', 'project.open'),
    command('New Project…', 'project.new'),
    { label: 'New Window', accelerator: 'CmdOrCtrl+Shift+N', click: newWindow },
    command('New Browser Tab', 'browser.newTab', 'CmdOrCtrl+T'),
    command('New Terminal', 'terminal.new'),
    SEPARATOR,
    command('Save All', 'editor.saveAll'),
    command('Close Tab', 'tab.close', 'CmdOrCtrl+W'),
    command('Reopen Closed Tab', 'tab.reopen', 'CmdOrCtrl+Shift+T'),
    SEPARATOR,
    command('Settings', 'settings.open'),
    { label: 'Install the berth Command', click: installCommand },
    SEPARATOR,
    { label: 'Stop the Server and Quit', click: stopServer },
    ...(isMac ? [] : [{ role: 'quit' } as const]),
  ];
  const view: MenuItemConstructorOptions[] = [
    command('Commands…', 'palette.commands'),
    command('Go to Anything…', 'palette.open'),
    command('Toggle Sidebar', 'view.toggleSidebar'),
    command('Next Tab', 'tab.next', 'Ctrl+Tab'),
    command('Previous Tab', 'tab.previous', 'Ctrl+Shift+Tab'),
    SEPARATOR,
    zoom('Zoom In', (level) => level + 0.5),
    zoom('Zoom Out', (level) => level - 0.5),
    zoom('Actual Size', () => 0),
    { role: 'togglefullscreen' },
    SEPARATOR,
    { label: 'Reload the Workbench', click: () => current()?.contents.reload() },
  ];
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [{ role: 'appMenu' } as const] : []),
      { label: 'File', submenu: file },
      { role: 'editMenu' },
      { label: 'View', submenu: view },
      // Elsewhere this menu would take Ctrl+W to close the window.
      ...(isMac ? [{ role: 'windowMenu' } as const] : []),
      { role: 'help', submenu: [command('Debug Panel', 'debug.open'), command('Bug Report', 'debug.bugReport')] },
    ]),
  );
}
