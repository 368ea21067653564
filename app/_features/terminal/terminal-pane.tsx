import { RotateCw } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { call, useItem } from '@/_client/index.ts';
import { closePane, type PaneProps } from '@/_shell/index.ts';
import { Banner, Button, tryTo, useTheme } from '@/_ui/index.ts';
import { Surface } from './emulator/surface.tsx';
import { useEmulator } from './emulator/use-emulator.ts';
import { TerminalLink } from './terminal-link.ts';

export default function TerminalPane({ pane, projectId, isVisible, reveal, focusRequest }: PaneProps): ReactNode {
  const terminalId = pane.key;
  const info = useItem('terminals', terminalId);
  const host = useRef<HTMLDivElement>(null);
  const emulator = useEmulator(host, { projectId, folder: info?.folder ?? '' }, isVisible);
  const theme = useTheme();
  const [link, setLink] = useState<TerminalLink>();
  const [failure, setFailure] = useState<string>();

  useEffect(() => {
    if (!emulator) return;
    const opened = new TerminalLink(terminalId, emulator, setFailure);
    setLink(opened);
    return () => opened.close();
  }, [terminalId, emulator]);
  useEffect(() => {
    if (theme) link?.sendColors();
  }, [link, theme]);

  const restart = async (): Promise<void> => {
    await tryTo('start the shell', call('terminal_reopen', { terminalId }));
    emulator?.terminal.focus();
  };
  const trouble = failure ?? (info?.status === 'exited' && `The shell exited with code ${info.exitCode}.`);
  return (
    <div className="flex h-full flex-col" onFocusCapture={() => link?.fit(true)}>
      {trouble && (
        <Banner
          tone={failure ? 'danger' : 'neutral'}
          actions={
            <>
              <Button size="sm" icon={RotateCw} onClick={restart}>
                Start a new shell
              </Button>
              <Button size="sm" variant="ghost" onClick={() => closePane(pane.paneId)}>
                Close
              </Button>
            </>
          }
        >
          {trouble}
        </Banner>
      )}
      <Surface
        host={host}
        emulator={emulator}
        label="Terminal input"
        focusRequest={focusRequest}
        findRequest={reveal?.find && reveal}
        onLayout={() => link?.fit()}
      />
    </div>
  );
}
