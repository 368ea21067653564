import type { Plugin } from '@protocol/access/plugin.ts';
import { PLUGIN_SANDBOX } from '@protocol/access/plugin-access.ts';
import { messageOf } from '@protocol/result.ts';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { call, openStream } from '@/_client/index.ts';
import { activatePane, type PaneProps, showPalette } from '@/_shell/index.ts';
import { ErrorState, Loading } from '@/_ui/index.ts';
import { Link, themeOfWorkbench } from './link.ts';

/** Commands that have been passed on. A frame that starts afresh must not run the last one again. */
const delivered = new WeakSet<object>();

function createFrame(title: string, path: string): HTMLIFrameElement {
  const frame = document.createElement('iframe');
  frame.setAttribute('sandbox', PLUGIN_SANDBOX);
  return Object.assign(frame, { title, name: JSON.stringify(themeOfWorkbench()), src: path, className: 'size-full' });
}

/** One run of a plugin's page. The frame is made by hand, so that it exists only while its channel does. */
export function PluginFrame(props: PaneProps & { plugin: Plugin; onReload(): void }): ReactNode {
  const { plugin, pane, reveal, focusRequest, onReload } = props;
  const { pluginId, name } = plugin;
  const { paneId, spaceId } = pane;
  const holder = useRef<HTMLDivElement>(null);
  const [link, setLink] = useState<Link>();
  const [failure, setFailure] = useState<string>();

  useEffect(() => {
    const life = new AbortController();
    const { signal } = life;
    const onEnd = (reason?: string): void => {
      life.abort();
      setLink(undefined);
      setFailure(reason);
    };
    const show = (socket: WebSocket, path: string): void => {
      const frame = createFrame(name, path);
      const made = new Link(socket, frame, { onEnd, onPalette: () => showPalette('>') });
      signal.addEventListener('abort', () => {
        made.close();
        frame.remove();
      });
      // A click in the frame never reaches the pane. It shows only as the window losing the focus.
      const onBlur = (): unknown =>
        setTimeout(() => document.activeElement === frame && activatePane(paneId, { focus: false }));
      addEventListener('blur', onBlur, { signal });
      holder.current?.append(frame);
      setLink(made);
    };
    call('plugin_attach', { pluginId, spaceId }, { signal }).then(
      ({ ticket, path }) => {
        if (signal.aborted) return;
        const socket = openStream(ticket);
        signal.addEventListener('abort', () => socket.close());
        socket.addEventListener('error', () => onEnd('Its connection to Berth was lost.'), { signal });
        socket.addEventListener('open', () => show(socket, path), { signal });
      },
      (error: unknown) => signal.aborted || onEnd(messageOf(error)),
    );
    return () => life.abort();
  }, [pluginId, name, paneId, spaceId]);

  useEffect(() => {
    if (!link || typeof reveal?.command !== 'string' || delivered.has(reveal)) return;
    delivered.add(reveal);
    link.post({ command: reveal.command });
  }, [link, reveal]);

  const takeFocus = useEffectEvent(() => {
    if (props.isActive && document.activeElement?.contains(holder.current))
      holder.current?.querySelector('iframe')?.focus();
  });
  useEffect(() => {
    if (!link || !focusRequest) return;
    // The pane's own frame takes the keyboard first.
    const timer = setTimeout(takeFocus);
    return () => clearTimeout(timer);
  }, [link, focusRequest]);

  if (failure) return <ErrorState title={`${name} stopped`} message={failure} onRetry={onReload} />;
  return (
    <>
      {!link && <Loading />}
      <div ref={holder} className="min-h-0 flex-1 empty:hidden" />
    </>
  );
}
