import { ClipboardPaste, Copy, Search } from 'lucide-react';
import { type ReactNode, type RefObject, useEffect, useEffectEvent, useState } from 'react';
import { nameOfKey } from '@/_shell/index.ts';
import { ContextMenu, isMac, type MenuEntry } from '@/_ui/index.ts';
import { copySelection, handleClipboardKey, paste } from './clipboard.ts';
import { OutputFindBar } from './find-bar.tsx';
import type { Emulator } from './use-emulator.ts';

interface SurfaceProps {
  host: RefObject<HTMLDivElement | null>;
  emulator: Emulator | undefined;
  label: string;
  isReadOnly?: boolean;
  /** Each of these changes when the terminal, or its find bar, should take the keyboard. */
  focusRequest: number;
  findRequest?: unknown;
  /** The space for it has changed. */
  onLayout(): void;
}

const CLIPBOARD_MODIFIER = isMac ? 'Mod' : 'Ctrl+Shift';

/** The frame around an xterm: its find bar, its menu and its keys. */
export function Surface(props: SurfaceProps): ReactNode {
  const { host, emulator, label, isReadOnly = false, focusRequest, findRequest } = props;
  const terminal = emulator?.terminal;
  const [findCount, setFindCount] = useState(0);
  const onLayout = useEffectEvent(props.onLayout);

  useEffect(() => {
    if (!terminal?.element || !host.current) return;
    const observer = new ResizeObserver(() => host.current?.clientHeight && onLayout());
    observer.observe(host.current);
    // The cells change size with the font and the renderer.
    observer.observe(terminal.element.querySelector('.xterm-screen') ?? terminal.element);
    return () => observer.disconnect();
  }, [terminal, host]);

  useEffect(() => {
    terminal?.textarea?.setAttribute('aria-label', label);
    terminal?.attachCustomKeyEventHandler((event) => {
      // Full-screen programs page with Ctrl+F.
      const hasModifier = isMac ? event.metaKey : event.ctrlKey && terminal.buffer.active.type === 'normal';
      if (hasModifier && nameOfKey(event) === 'F' && !event.altKey && !event.shiftKey) {
        event.preventDefault();
        if (event.type === 'keydown') setFindCount((count) => count + 1);
        return false;
      }
      return !handleClipboardKey(terminal, event) && !(isReadOnly && event.key === 'Tab');
    });
  }, [terminal, label, isReadOnly]);

  useEffect(() => {
    if (focusRequest) terminal?.focus();
  }, [terminal, focusRequest]);
  useEffect(() => {
    if (findRequest) setFindCount((count) => count + 1);
  }, [findRequest]);

  const menu = (): MenuEntry[] => {
    if (!terminal) return [];
    return [
      {
        label: 'Copy',
        icon: Copy,
        keys: `${CLIPBOARD_MODIFIER}+C`,
        disabled: !terminal.hasSelection(),
        run: () => copySelection(terminal),
      },
      !isReadOnly && {
        label: 'Paste',
        icon: ClipboardPaste,
        keys: `${CLIPBOARD_MODIFIER}+V`,
        run: () => paste(terminal),
      },
      { label: 'Select all', run: () => terminal.selectAll() },
      'separator',
      { label: 'Find', icon: Search, keys: 'Mod+F', run: () => setFindCount(findCount + 1) },
    ];
  };
  const closeFind = (): void => {
    setFindCount(0);
    terminal?.clearSelection();
    terminal?.focus();
  };
  return (
    <div className="relative isolate min-h-0 flex-1 bg-surface pt-1.5 pb-1 pl-3">
      <ContextMenu items={menu}>
        <div
          ref={host}
          data-raw-keys={isReadOnly ? undefined : ''}
          className="h-full overflow-hidden [&_.xterm-dim:not([class*=xterm-fg])]:text-faint! [&_.xterm-viewport]:bg-transparent!"
        />
      </ContextMenu>
      {emulator && findCount > 0 && (
        <OutputFindBar search={emulator.search} focusRequest={findCount} onClose={closeFind} />
      )}
    </div>
  );
}
