import type { WebSocket } from 'ws';
import { Emitter } from '../../../core/index.ts';
import { FRAME_HEADER_BYTES, FRAME_KINDS } from '../../../protocol/browser/browser.ts';

export interface Picture {
  bytes: Buffer;
  /** Of the viewport, whatever the size of the image. */
  width: number;
  height: number;
}

/** How much more than a round trip's worth may be on the wire. This, and one frame, is all the lag that can build up. */
const SLACK_MS = 15;
const MAX_UNACKED = 8;
/** A part of a sharp picture takes about this long to send, which is how long it can hold up a fast one. */
const PART_MS = 25;
const MIN_PART_BYTES = 16 * 1024;
/** Smaller messages say more about the delay of a link than about its rate. */
const MIN_SAMPLE_BYTES = 4096;

/** Sends pictures no faster than the pane receives them. Only the newest waits: the rest are dropped. */
export class Link {
  /** Fires when the rate has been measured again. */
  readonly measured = new Emitter<void>();
  /** Smoothed. It starts at 10 Mbit/s. */
  private msPerByte = 0.0008;
  private roundTripMs = Number.POSITIVE_INFINITY;
  private lastAckAt = 0;
  private readonly unacked: { bytes: number; sentAt: number }[] = [];
  private fast: Picture | undefined;
  private sharp: Picture | undefined;

  constructor(
    private readonly socket: Pick<WebSocket, 'send'>,
    private readonly now: () => number = () => performance.now(),
  ) {}

  msToSend(bytes: number): number {
    return bytes * this.msPerByte;
  }

  noteRoundTrip(ms: number): void {
    this.roundTripMs = Math.min(this.roundTripMs, ms);
  }

  offerFast(picture: Picture): void {
    this.fast = picture;
    this.sharp = undefined;
    this.pump();
  }

  offerSharp(picture: Picture): void {
    this.sharp = picture;
    this.pump();
  }

  acknowledge(): void {
    const sent = this.unacked.shift();
    if (!sent) return;
    const now = this.now();
    this.noteRoundTrip(now - sent.sentAt);
    if (sent.bytes >= MIN_SAMPLE_BYTES) {
      const busyMs = now - Math.max(this.lastAckAt, sent.sentAt + this.roundTripMs);
      this.msPerByte += (busyMs / sent.bytes - this.msPerByte) * 0.25;
      this.measured.emit();
    }
    this.lastAckAt = now;
    this.pump();
  }

  private hasRoom(): boolean {
    if (this.unacked.length === 0) return true;
    const backlogMs = this.msToSend(this.unacked.reduce((sum, { bytes }) => sum + bytes, 0));
    const roundTripMs = Number.isFinite(this.roundTripMs) ? this.roundTripMs : 0;
    return this.unacked.length < MAX_UNACKED && backlogMs < roundTripMs + SLACK_MS;
  }

  private pump(): void {
    while (this.hasRoom()) {
      const { fast, sharp } = this;
      if (fast) {
        this.fast = undefined;
        this.send(FRAME_KINDS.fast, fast);
      } else if (sharp) {
        const size = Math.max(MIN_PART_BYTES, Math.min(1 << 22, Math.round(PART_MS / this.msPerByte)));
        const rest = sharp.bytes.subarray(size);
        this.sharp = rest.length > 0 ? { ...sharp, bytes: rest } : undefined;
        const kind = this.sharp ? FRAME_KINDS.sharpPart : FRAME_KINDS.sharpEnd;
        this.send(kind, { ...sharp, bytes: sharp.bytes.subarray(0, size) });
      } else return;
    }
  }

  private send(kind: number, { bytes, width, height }: Picture): void {
    const header = Buffer.alloc(FRAME_HEADER_BYTES, kind);
    header.writeUInt16BE(width, 1);
    header.writeUInt16BE(height, 3);
    this.unacked.push({ bytes: bytes.length, sentAt: this.now() });
    this.socket.send(Buffer.concat([header, bytes]));
  }
}
