import type { PlacedNotice } from '@protocol/browser/browser-stream.ts';
import { type RefObject, useCallback, useEffect, useEffectEvent, useRef, useState, useSyncExternalStore } from 'react';
import { isMac } from '@/_ui/index.ts';
import { Painter, type Size } from './painter.ts';
import { type Send, Stream } from './stream.ts';

/** While a pane is dragged to size, the page is laid out again this often. */
const RESIZE_MS = 80;
const DARK = '(prefers-color-scheme: dark)';

export interface StreamState {
  refs: { frame: RefObject<HTMLDivElement | null> } & Record<'fast' | 'sharp', RefObject<HTMLCanvasElement | null>>;
  send: Send;
  /** The size of `refs.frame`. */
  room: Size;
  /** The size of the page's viewport, once a picture of it has come. */
  size: Size | undefined;
  failure: string | undefined;
  retry(): void;
}

function watchVisibility(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

function sameOr({ width, height }: Size): (before: Size | undefined) => Size {
  return (before) => (before?.width === width && before.height === height ? before : { width, height });
}

/** Streams a page onto two canvases for as long as its pane, and the window, can be seen. */
export function useStream(
  tool: 'tab_attach' | 'tab_attach_devtools',
  tabId: string,
  isVisible: boolean,
  isNative: boolean,
  listener: (notice: PlacedNotice) => void,
): StreamState {
  const frame = useRef<HTMLDivElement>(null);
  const fast = useRef<HTMLCanvasElement>(null);
  const sharp = useRef<HTMLCanvasElement>(null);
  const stream = useRef<Stream>(undefined);
  const [room, setRoom] = useState<Size>({ width: 0, height: 0 });
  const [size, setSize] = useState<Size>();
  const [failure, setFailure] = useState<string>();
  const isWindowHidden = useSyncExternalStore(watchVisibility, () => document.hidden);
  const isWanted = isVisible && !isWindowHidden && failure === undefined;
  const send = useCallback<Send>((message) => stream.current?.send(message), []);
  const onNotice = useEffectEvent(listener);
  const sendView = useEffectEvent(() => {
    const { clientWidth: width = 0, clientHeight: height = 0 } = frame.current ?? {};
    if (width === 0 || height === 0) return;
    setRoom(sameOr({ width, height }));
    const prefersDark = matchMedia(DARK).matches;
    send({ type: 'view', width, height, pixelRatio: devicePixelRatio, prefersDark, isMac, isNative });
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: the view says whether pictures are wanted
  useEffect(() => sendView(), [isNative]);

  useEffect(() => {
    const element = frame.current;
    if (!isWanted || !element || !fast.current || !sharp.current) return;
    const life = new AbortController();
    const dark = matchMedia(DARK);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const sendSoon = (): void => {
      timer ??= setTimeout(() => {
        timer = undefined;
        sendView();
      }, RESIZE_MS);
    };
    const watchPixelRatio = (): void => {
      sendSoon();
      const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
      query.addEventListener('change', watchPixelRatio, { once: true, signal: life.signal });
    };
    const painter = new Painter(fast.current, sharp.current, (drawn) => setSize(sameOr(drawn)));
    const onFrame = (message: ArrayBuffer): void => painter.receive(message);
    const opened = new Stream(tool, tabId, { onOpen: sendView, onFrame, onNotice, onFailure: setFailure });
    const observer = new ResizeObserver(sendSoon);
    stream.current = opened;
    observer.observe(element);
    watchPixelRatio();
    dark.addEventListener('change', sendView, { signal: life.signal });
    return () => {
      life.abort();
      observer.disconnect();
      clearTimeout(timer);
      opened.close();
    };
  }, [tool, tabId, isWanted]);

  return { refs: { frame, fast, sharp }, send, room, size, failure, retry: () => setFailure(undefined) };
}
