import { FitAddon } from '@xterm/addon-fit';
import { SearchAddon } from '@xterm/addon-search';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import { type RefObject, useEffect, useEffectEvent, useState } from 'react';
import { useSetting } from '@/_client/index.ts';
import { loadMonoFont, useTheme } from '@/_ui/index.ts';
import { drawWithGpu, terminalTheme } from './appearance.ts';
import { addLinks, type LinkBase } from './links.ts';

export interface Emulator {
  terminal: Terminal;
  search: SearchAddon;
  fit: FitAddon;
}

function createEmulator(fontFamily: string): Emulator {
  const terminal = new Terminal({
    fontFamily,
    lineHeight: 1.1,
    allowProposedApi: true,
    minimumContrastRatio: 4.5,
    macOptionClickForcesSelection: true,
    rescaleOverlappingGlyphs: true,
    overviewRuler: { width: 8 },
    logLevel: 'off',
  });
  const emulator = { terminal, search: new SearchAddon(), fit: new FitAddon() };
  // The server's copy of the screen uses the same character widths.
  for (const addon of [new Unicode11Addon(), emulator.search, emulator.fit]) terminal.loadAddon(addon);
  terminal.unicode.activeVersion = '11';
  return emulator;
}

/** An xterm in `host` that follows the theme and the settings. Undefined until its font has loaded. */
export function useEmulator(
  host: RefObject<HTMLElement | null>,
  base: LinkBase,
  isVisible: boolean,
): Emulator | undefined {
  const [emulator, setEmulator] = useState<Emulator>();
  const theme = useTheme();
  const fontSize = useSetting<number>('terminal.fontSize');
  const wantsGpu = useSetting<boolean>('terminal.gpu');
  const screenReaderMode = useSetting<boolean>('terminal.screenReader');
  const baseOf = useEffectEvent(() => base);

  useEffect(() => {
    const opening = loadMonoFont().then((family) => {
      const created = createEmulator(family);
      if (host.current) created.terminal.open(host.current);
      addLinks(created.terminal, baseOf);
      setEmulator(created);
      return created;
    });
    return () => void opening.then(({ terminal }) => terminal.dispose());
  }, [host]);

  useEffect(() => {
    if (emulator && theme && fontSize)
      emulator.terminal.options = { theme: terminalTheme(), fontSize, screenReaderMode };
  }, [emulator, theme, fontSize, screenReaderMode]);

  // Browsers allow about 16 WebGL contexts, so a hidden terminal gives its own back.
  useEffect(() => {
    if (!emulator || !wantsGpu || !isVisible) return;
    const controller = new AbortController();
    void drawWithGpu(emulator.terminal, controller.signal);
    return () => controller.abort();
  }, [emulator, wantsGpu, isVisible]);

  return fontSize ? emulator : undefined;
}
