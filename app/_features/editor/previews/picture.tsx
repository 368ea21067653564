import { ImageOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { EmptyState, ScrollRegion } from '@/_ui/index.ts';
import { useRoom, ZoomBar } from './zoom.tsx';

/** Grey in both themes, since icons are mostly black or white. */
const CHEQUERS =
  'repeating-conic-gradient(light-dark(#c8cbd0, #62666d) 0 25%, light-dark(#dcdee2, #72767d) 0 50%) 0 0 / 16px 16px';

/** An image in an `img`, where an SVG runs no script and loads nothing. */
export function Picture({ url, name }: { url: string; name: string }): ReactNode {
  const [ref, room] = useRoom(24);
  const [size, setSize] = useState<{ width: number; height: number }>();
  const [zoom, setZoom] = useState<number>();
  const [brokenUrl, setBrokenUrl] = useState<string>();
  if (brokenUrl === url)
    return (
      <EmptyState
        icon={ImageOff}
        title={`${name} cannot be shown`}
        description="It is missing or damaged, or in a format that this browser cannot draw."
      />
    );
  const scale = zoom ?? (size ? Math.max(0.01, Math.min(1, room.width / size.width, room.height / size.height)) : 1);
  return (
    <>
      <ScrollRegion
        ref={ref}
        label={`Preview of ${name}`}
        data-autofocus
        className="grid flex-1 place-items-center-safe bg-inset p-4 outline-none"
      >
        <img
          src={url}
          alt={name}
          className="max-w-none"
          style={{
            background: CHEQUERS,
            width: size ? size.width * scale : undefined,
            imageRendering: scale > 2 ? 'pixelated' : 'auto',
          }}
          onLoad={({ currentTarget }) =>
            setSize({ width: currentTarget.naturalWidth || 300, height: currentTarget.naturalHeight || 150 })
          }
          onError={() => setBrokenUrl(url)}
        />
      </ScrollRegion>
      <ZoomBar scale={scale} isFitted={zoom === undefined} max={16} onChange={setZoom}>
        {size && `${size.width} × ${size.height}`}
      </ZoomBar>
    </>
  );
}
