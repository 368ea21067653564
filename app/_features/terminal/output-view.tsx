import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { Banner } from '@/_ui/index.ts';
import type { LinkBase } from './emulator/links.ts';
import { Surface } from './emulator/surface.tsx';
import { useEmulator } from './emulator/use-emulator.ts';
import { ReconnectingStream, type StreamListener } from './reconnecting-stream.ts';

export interface OutputViewProps extends LinkBase {
  label: string;
  /** Authorises a stream that sends all the output so far, and then the rest. */
  ticket: StreamListener['ticket'];
  isVisible: boolean;
  focusRequest: number;
  findRequest: number;
}

const SCROLLBACK = 20_000;
const RESET_AND_HIDE_CURSOR = '\x1bc\x1b[?25l';
/** A window in the background parses slowly. With this much waiting, it starts again from the latest output. */
const MAX_UNDRAWN_BYTES = 16 * 1024 * 1024;

/** A program's output, read-only, with its colours, links and search. */
export default function OutputView({
  label,
  ticket,
  isVisible,
  focusRequest,
  findRequest,
  ...base
}: OutputViewProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const emulator = useEmulator(host, base, isVisible);
  const [failure, setFailure] = useState<string>();
  const currentTicket = useEffectEvent(ticket);

  useEffect(() => {
    if (!emulator) return;
    const { terminal } = emulator;
    let undrawnBytes = 0;
    terminal.options = { convertEol: true, disableStdin: true, scrollback: SCROLLBACK };
    emulator.fit.fit();
    const stream = new ReconnectingStream({
      ticket: currentTicket,
      onOpen: () => terminal.write(RESET_AND_HIDE_CURSOR),
      onMessage: (data) => {
        if (undrawnBytes > MAX_UNDRAWN_BYTES) return stream.restart();
        const bytes = new Uint8Array(data as ArrayBuffer);
        undrawnBytes += bytes.length;
        terminal.write(bytes, () => {
          undrawnBytes -= bytes.length;
        });
      },
      onFailure: setFailure,
    });
    return () => stream.close();
  }, [emulator]);

  return (
    <>
      {failure && <Banner tone="danger">{failure}</Banner>}
      <Surface
        {...{ host, emulator, label, focusRequest, findRequest }}
        isReadOnly
        onLayout={() => emulator?.fit.fit()}
      />
    </>
  );
}
