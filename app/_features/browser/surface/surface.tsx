import { DEVICES, type Tab } from '@protocol/browser/browser.ts';
import type { Box, PlacedNotice } from '@protocol/browser/browser-stream.ts';
import clsx from 'clsx';
import {
  type DragEvent,
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useRef,
  useState,
} from 'react';
import { call } from '@/_client/index.ts';
import { runCommand } from '@/_shell/index.ts';
import { Boundary, ErrorState, Loading, showMenu, tryTo } from '@/_ui/index.ts';
import { shortUrl } from '../labels.tsx';
import { native } from '../slots.ts';
import type { ChoicesHandle } from './choices.tsx';
import { pageMenu } from './context-menu.ts';
import { encodeUploads } from './files.ts';
import { forwardKeyboard } from './keyboard.ts';
import { forwardPointer } from './pointer.ts';
import { Floating, Popup } from './popups.tsx';
import type { Send } from './stream.ts';
import { useNotices } from './use-notices.ts';
import { useStream } from './use-stream.ts';

const DEVICE_MARGIN_PX = 16;

export interface SurfaceHandle {
  send: Send;
  focus(): void;
}

interface SurfaceProps {
  tabId: string;
  /** Left out, the surface shows that tab's DevTools. */
  tab?: Tab;
  isVisible: boolean;
  /** Something is drawn over it, and has the keyboard. */
  isCovered?: boolean;
  isPicking?: boolean;
  ref: Ref<SurfaceHandle>;
  onFound?(found: { index: number; count: number }): void;
  /** Drawn exactly over the picture. */
  children?(scale: number): ReactNode;
}

/** A page's picture, which takes the user's input and draws what the picture leaves out. It fills its parent. */
export function Surface({
  tabId,
  tab,
  isVisible,
  isCovered,
  isPicking,
  ref,
  onFound,
  children,
}: SurfaceProps): ReactNode {
  const stage = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const choices = useRef<ChoicesHandle>(null);
  const pointer = useRef({ clientX: 0, clientY: 0, isLatest: false });
  const [isNative, setNative] = useState(false);
  const notices = useNotices(tab?.url);
  const { refs, send, room, size, failure, retry } = useStream(
    tab ? 'tab_attach' : 'tab_attach_devtools',
    tabId,
    isVisible,
    isNative,
    onNotice,
  );
  const focus = (): void => field.current?.focus({ preventScroll: true });
  useImperativeHandle(ref, () => ({ send, focus }));

  const device = tab?.emulation.device;
  const margin = device ? DEVICE_MARGIN_PX * 2 : 0;
  const scale = size
    ? Math.min(device ? 1 : (tab?.zoom ?? 1), (room.width - margin) / size.width, (room.height - margin) / size.height)
    : 1;
  const [width, height] = [Math.round((size?.width ?? 0) * scale), Math.round((size?.height ?? 0) * scale)];
  const [left, top] = device ? [Math.round((room.width - width) / 2), DEVICE_MARGIN_PX] : [0, 0];
  const place = ({ x, y, ...box }: Box = { x: 0, y: 0, width: 0, height: 0 }): Box => ({
    ...{ x: left + x * scale, y: top + y * scale, width: box.width * scale, height: box.height * scale },
  });
  const toPage = ({ clientX, clientY }: { clientX: number; clientY: number }): { x: number; y: number } => {
    const { x = 0, y = 0 } = stage.current?.getBoundingClientRect() ?? {};
    return { x: (clientX - x) / scale, y: (clientY - y) / scale };
  };

  function onNotice(notice: PlacedNotice): void {
    if (notice.type === 'found') onFound?.(notice);
    else if (notice.type === 'menu') {
      const { x = 0, y = 0 } = refs.frame.current?.getBoundingClientRect() ?? {};
      const box = place(notice.box);
      const at = pointer.current.isLatest ? pointer.current : { clientX: x + box.x, clientY: y + box.y + box.height };
      showMenu(at, pageMenu(notice, tab, send));
    } else notices.take(notice);
  }

  const locate = useEffectEvent((event: MouseEvent) => {
    pointer.current = { clientX: event.clientX, clientY: event.clientY, isLatest: true };
    if (event.type === 'wheel') notices.dismiss();
    return toPage(event);
  });
  const isFinger = useEffectEvent(() => Boolean(device && DEVICES[device].system && !isPicking));
  const onPress = useEffectEvent(() => {
    notices.dismiss();
    focus();
  });
  const intercept = useEffectEvent((event: KeyboardEvent) => {
    pointer.current.isLatest = false;
    if (choices.current?.takeKey(event)) return true;
    notices.dismiss();
    return false;
  });
  const isDevTools = !tab;
  useEffect(() => {
    if (!stage.current || !field.current) return;
    const life = new AbortController();
    const onZoom = (way: number): void =>
      void (isDevTools || runCommand(way > 0 ? 'browser.zoomIn' : 'browser.zoomOut'));
    forwardPointer(stage.current, send, { locate, isFinger, onPress, onZoom }, life.signal);
    forwardKeyboard(field.current, send, { intercept, takesAllKeys: isDevTools }, life.signal);
    return () => life.abort();
  }, [send, isDevTools]);

  const [isDropTarget, setDropTarget] = useState(false);
  const onDrag = (event: DragEvent): void => {
    if (!tab || !event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    setDropTarget(event.type === 'dragover');
    if (event.type !== 'drop') return;
    const [dropAt, dropped] = [toPage(event), [...event.dataTransfer.files]];
    void tryTo('drop the files', async () =>
      call('tab_choose_files', { tabId, dropAt, files: await encodeUploads(dropped) }),
    );
  };
  const closePopup = (): void => {
    notices.dismiss();
    focus();
  };
  const { hover, tooltip, popup } = notices;
  const caret = place(notices.focus?.box);

  return (
    <div ref={refs.frame} inert={isCovered} className={clsx('absolute inset-0 overflow-clip', device && 'bg-inset')}>
      {tab && native.View && (
        <Boundary isQuiet>
          <native.View
            {...{ tabId, field, frame: refs.frame, onShown: setNative }}
            isWanted={isVisible && !isCovered && !isPicking && !failure && !device && tab.zoom === 1}
            onPressed={(point) => {
              pointer.current = { ...point, isLatest: true };
              focus();
            }}
          />
        </Boundary>
      )}
      {failure ? (
        <ErrorState title="Could not show this page" message={failure} onRetry={retry} />
      ) : (
        !size && !isNative && <Loading />
      )}
      <div
        ref={stage}
        data-stage
        hidden={Boolean(failure) || !size}
        style={{ left, top, width, height, cursor: isPicking ? 'crosshair' : hover?.cursor }}
        className={clsx('absolute touch-none select-none', device && 'shadow-float ring ring-line-strong')}
        {...{ onDragOver: onDrag, onDragLeave: onDrag, onDrop: onDrag, onPointerLeave: notices.leave }}
      >
        <canvas ref={refs.fast} className="absolute size-full" />
        <canvas ref={refs.sharp} className="absolute size-full" />
        <div
          data-over-page
          className={clsx(
            'pointer-events-none absolute inset-0 overflow-clip',
            isDropTarget && 'bg-selected inset-ring-2 inset-ring-accent-text',
          )}
        >
          {children?.(scale)}
        </div>
      </div>
      {/* It sits on the page's focused field, so that an input method shows its candidates there. */}
      <textarea
        ref={field}
        data-raw-keys
        aria-label={tab ? 'Web page' : 'DevTools'}
        aria-description="Keys go to the page. Press F6 to leave it."
        {...{ autoCapitalize: 'off', autoComplete: 'off', autoCorrect: 'off', spellCheck: false }}
        inputMode={matchMedia('(pointer: coarse)').matches && !notices.focus?.isEditable ? 'none' : 'text'}
        style={{
          left: caret.x,
          top: Math.max(0, Math.min(room.height - 20, caret.y + Math.min(caret.height, 40) - 20)),
        }}
        className="pointer-events-none absolute h-5 w-px resize-none opacity-0"
        onBlur={() => popup?.notice.type !== 'picker' && notices.dismiss()}
      />
      {popup && (
        <Popup
          key={popup.serial}
          ref={choices}
          notice={popup.notice}
          box={place(popup.notice.box)}
          onChoose={(value) => send({ type: 'choose', value })}
          onClose={closePopup}
        />
      )}
      {tooltip && !popup && (
        <Floating box={{ ...place({ ...toPage(pointer.current), width: 0, height: 0 }), height: 16 }}>
          <p role="tooltip" className="whitespace-pre-wrap px-2 py-1 text-sm">
            {tooltip}
          </p>
        </Floating>
      )}
      {hover?.link && (
        <p className="pointer-events-none absolute bottom-0 left-0 max-w-2/3 animate-appear-late truncate rounded-tr-md border-t border-r bg-raised px-2 py-0.5 text-muted text-sm">
          {shortUrl(hover.link)}
        </p>
      )}
    </div>
  );
}
