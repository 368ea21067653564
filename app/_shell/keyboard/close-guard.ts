import { readCollection } from '@/_client/index.ts';

/**
 * A page never hears Ctrl+W, but it hears Ctrl go down. So a page that unloads while Ctrl or ⌘ is held, and not
 * for a reload, is being closed by a shortcut.
 */
export function guardClosing(): void {
  let isShortcut = false;
  const track = (event: KeyboardEvent): void => {
    isShortcut = (event.ctrlKey || event.metaKey) && !/^(r|F5)$/i.test(event.key);
  };
  addEventListener('keydown', track, { capture: true });
  addEventListener('keyup', track, { capture: true });
  addEventListener('blur', () => {
    isShortcut = false;
  });
  addEventListener('beforeunload', (event) => {
    const choice = readCollection('settings')?.get('workbench.confirmClose')?.value;
    if (choice === 'always' || (choice === 'keyboard' && isShortcut)) event.preventDefault();
  });
}
