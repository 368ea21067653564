import { FRAME_HEADER_BYTES, FRAME_KINDS } from '@protocol/browser/browser.ts';

export interface Size {
  width: number;
  height: number;
}

interface Frame extends Size {
  image: Blob;
}

/** A multiple of JPEG's 16-pixel blocks, so that a tile that has not changed decodes to the same pixels. */
const TILE = 32;
/** Past this share of changed tiles the sharp picture is dropped whole, and frames are no longer compared. */
const MAX_CHANGED = 0.3;

function resize(canvas: HTMLCanvasElement, { width, height }: Size): void {
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
}

/** The top left corners of the tiles that differ, or undefined when too many do. */
function changedTiles(
  before: Uint32Array,
  after: Uint32Array,
  { width, height }: Size,
): [number, number][] | undefined {
  const differs = (left: number, top: number): boolean => {
    for (let y = top; y < Math.min(height, top + TILE); y++)
      for (let at = y * width + left, end = y * width + Math.min(width, left + TILE); at < end; at++)
        if (before[at] !== after[at]) return true;
    return false;
  };
  const tiles: [number, number][] = [];
  const most = (MAX_CHANGED * width * height) / TILE ** 2;
  for (let top = 0; top < height; top += TILE)
    for (let left = 0; left < width; left += TILE)
      if (differs(left, top) && tiles.push([left, top]) > most) return undefined;
  return tiles;
}

/**
 * Draws fast frames on one canvas, and the sharp picture on another above it. A later frame only cuts holes where it
 * differs, so typing or a ticking clock leaves the rest of the page sharp.
 */
export class Painter {
  private readonly waiting: { fast?: Frame | undefined; sharp?: Frame | undefined } = {};
  private parts: Uint8Array<ArrayBuffer>[] = [];
  private isDrawing = false;
  /** The fast frame under the sharp picture, while there is one. */
  private beneath: Uint32Array | undefined;

  constructor(
    private readonly fast: HTMLCanvasElement,
    private readonly sharp: HTMLCanvasElement,
    private readonly onSize: (size: Size) => void,
  ) {}

  receive(message: ArrayBuffer): void {
    const header = new DataView(message);
    const kind = header.getUint8(0);
    if (kind === FRAME_KINDS.fast) this.parts = [];
    this.parts.push(new Uint8Array(message, FRAME_HEADER_BYTES));
    if (kind === FRAME_KINDS.sharpPart) return;
    const frame = { image: new Blob(this.parts), width: header.getUint16(1), height: header.getUint16(3) };
    this.parts = [];
    // A frame that is still waiting is stale, and is never decoded.
    Object.assign(this.waiting, kind === FRAME_KINDS.fast ? { fast: frame, sharp: undefined } : { sharp: frame });
    void this.drain();
  }

  private async drain(): Promise<void> {
    if (this.isDrawing) return;
    this.isDrawing = true;
    for (;;) {
      const layer = this.waiting.fast ? 'fast' : 'sharp';
      const frame = this.waiting[layer];
      if (!frame) break;
      this.waiting[layer] = undefined;
      const bitmap = await createImageBitmap(frame.image).catch(() => undefined);
      if (!bitmap) continue;
      if (layer === 'fast') this.drawFast(bitmap);
      else if (!this.waiting.fast) this.drawSharp(bitmap);
      bitmap.close();
      this.onSize(frame);
    }
    this.isDrawing = false;
  }

  private context(): CanvasRenderingContext2D {
    return this.fast.getContext('2d', { alpha: false, willReadFrequently: true }) as CanvasRenderingContext2D;
  }

  private pixels(): Uint32Array {
    return new Uint32Array(this.context().getImageData(0, 0, this.fast.width, this.fast.height).data.buffer);
  }

  private drawFast(bitmap: ImageBitmap): void {
    const { fast, sharp, beneath } = this;
    const isSameSize = fast.width === bitmap.width && fast.height === bitmap.height;
    resize(fast, bitmap);
    this.context().drawImage(bitmap, 0, 0);
    const pixels = beneath && isSameSize ? this.pixels() : undefined;
    const tiles = beneath && pixels && changedTiles(beneath, pixels, fast);
    this.beneath = tiles && pixels;
    sharp.hidden = !tiles;
    const scale = sharp.width / fast.width;
    const side = Math.ceil(TILE * scale) + 1;
    for (const [left, top] of tiles ?? [])
      sharp.getContext('2d')?.clearRect(Math.floor(left * scale), Math.floor(top * scale), side, side);
  }

  private drawSharp(bitmap: ImageBitmap): void {
    resize(this.sharp, bitmap);
    this.sharp.getContext('2d')?.drawImage(bitmap, 0, 0);
    this.sharp.hidden = false;
    this.beneath = this.pixels();
  }
}
