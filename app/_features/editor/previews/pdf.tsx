import { messageOf } from '@protocol/result.ts';
import type { PDFDocumentProxy } from 'pdfjs-dist';
import { type CSSProperties, type ReactNode, useEffect, useRef, useState } from 'react';
import { ErrorState, formatCount, Loading, ScrollRegion } from '@/_ui/index.ts';
import { importAsset } from '../monaco/api.ts';
import { useRoom, ZoomBar } from './zoom.tsx';
import './pdf.css';

type Library = typeof import('./pdf.asset.ts');

interface Loaded {
  library: Library;
  pdf: PDFDocumentProxy;
  /** Of the first page, which stands for each until it is drawn. */
  size: { width: number; height: number };
}

/** A page is drawn only while it is on screen or close to it. */
function Page({ library, pdf, size, number, scale }: Loaded & { number: number; scale: number }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  const [own, setOwn] = useState(size);
  const [failure, setFailure] = useState<string>();
  useEffect(() => {
    const observer = new IntersectionObserver((seen) => setNear(seen.at(-1)?.isIntersecting ?? false), {
      root: frame.current?.parentElement ?? null,
      rootMargin: '100%',
    });
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (!isNear) return;
    const canvas = Object.assign(document.createElement('canvas'), { className: 'size-full' });
    const container = Object.assign(document.createElement('div'), { className: 'berth-pdf-text' });
    let isWanted = true;
    const draw = async (): Promise<void> => {
      const page = await pdf.getPage(number);
      if (!isWanted) return;
      setOwn(page.getViewport({ scale: 1 }));
      const viewport = page.getViewport({ scale: scale * devicePixelRatio });
      Object.assign(canvas, { width: viewport.width, height: viewport.height });
      frame.current?.append(canvas, container);
      await page.render({ canvas, viewport }).promise;
      await new library.TextLayer({
        textContentSource: page.streamTextContent(),
        container,
        viewport: page.getViewport({ scale }),
      }).render();
    };
    draw().catch((error: unknown) => isWanted && setFailure(messageOf(error)));
    return () => {
      isWanted = false;
      canvas.remove();
      container.remove();
    };
  }, [library, pdf, number, scale, isNear]);
  const style = {
    width: own.width * scale,
    height: own.height * scale,
    '--total-scale-factor': scale,
  } as CSSProperties;
  return (
    <div ref={frame} className="relative shrink-0 bg-white text-black shadow-float" style={style}>
      {failure && (
        <p className="absolute p-4">
          Page {number} cannot be drawn. {failure}
        </p>
      )}
    </div>
  );
}

export function Pdf({ url, name }: { url: string; name: string }): ReactNode {
  const [ref, room] = useRoom(28);
  const [loaded, setLoaded] = useState<Loaded | string>();
  const [zoom, setZoom] = useState<number>();
  useEffect(() => {
    const closed = new AbortController();
    const load = async (): Promise<Loaded> => {
      const library = await importAsset<Library>('pdf');
      closed.signal.throwIfAborted();
      library.GlobalWorkerOptions.workerSrc = '/assets/pdf-worker.js';
      const task = library.getDocument({ url, isEvalSupported: false, useWasm: false });
      closed.signal.addEventListener('abort', () => void task.destroy());
      const pdf = await task.promise;
      return { library, pdf, size: (await pdf.getPage(1)).getViewport({ scale: 1 }) };
    };
    load()
      .catch(messageOf)
      .then((result) => closed.signal.aborted || setLoaded(result));
    return () => {
      closed.abort();
      setLoaded(undefined);
    };
  }, [url]);
  if (loaded === undefined) return <Loading />;
  if (typeof loaded === 'string') return <ErrorState title={`${name} cannot be shown`} message={loaded} />;
  const scale = zoom ?? Math.max(0.1, Math.min(1.5, room.width / loaded.size.width));
  const numbers = Array.from({ length: loaded.pdf.numPages }, (_, index) => index + 1);
  return (
    <>
      <ScrollRegion
        ref={ref}
        label={`Preview of ${name}`}
        data-autofocus
        className="flex flex-1 flex-col items-center-safe gap-4 bg-inset p-4 outline-none"
      >
        {room.width > 0 && numbers.map((number) => <Page key={number} {...loaded} number={number} scale={scale} />)}
      </ScrollRegion>
      <ZoomBar scale={scale} isFitted={zoom === undefined} max={4} onChange={setZoom}>
        {formatCount(numbers.length, 'page')}
      </ZoomBar>
    </>
  );
}
