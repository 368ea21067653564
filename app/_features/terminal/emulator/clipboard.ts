import { ClipboardAddon } from '@xterm/addon-clipboard';
import type { Terminal } from '@xterm/xterm';
import { nameOfKey } from '@/_shell/index.ts';
import { copyText, isMac, toast, tryTo } from '@/_ui/index.ts';

export async function copySelection(terminal: Terminal): Promise<void> {
  if (await copyText(terminal.getSelection())) terminal.clearSelection();
}

export function paste(terminal: Terminal): Promise<void> {
  return tryTo('paste', async () => terminal.paste(await navigator.clipboard.readText()));
}

/** Lets programs set the clipboard with OSC 52. None may read it: it often holds a password. */
export function addClipboard(terminal: Terminal): void {
  const writeText = (_: unknown, text: string): void => {
    const offer = (): unknown =>
      toast('A program in the terminal wants to copy text', { action: { label: 'Copy', run: () => copyText(text) } });
    // Each window gets the sequence, and only the one in use should act on it.
    if (document.hasFocus() && terminal.element?.contains(document.activeElement))
      navigator.clipboard.writeText(text).catch(offer);
  };
  terminal.loadAddon(new ClipboardAddon(undefined, { readText: () => '', writeText }));
  terminal.parser.registerOscHandler(52, (data) => data.endsWith(';?'));
}

/** Handles the keys for copy and paste, and returns whether this was one. Ctrl+C copies only while text is selected. */
export function handleClipboardKey(terminal: Terminal, event: KeyboardEvent): boolean {
  if (isMac || !event.ctrlKey || event.altKey) return false;
  const key = nameOfKey(event);
  if (key === 'C' && (event.shiftKey || terminal.hasSelection())) {
    event.preventDefault();
    if (event.type === 'keydown' && terminal.hasSelection()) void copySelection(terminal);
    return true;
  }
  // The browser's own paste follows. Full-screen programs keep Ctrl+V, which is a block selection in vim.
  return key === 'V' && (event.shiftKey || terminal.buffer.active.type === 'normal');
}
