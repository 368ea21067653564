import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { FRAME_HEADER_BYTES, FRAME_KINDS } from '../../../protocol/browser/browser.ts';
import { Link } from './link.ts';

/** A wire with a delay and a rate, on a clock of its own. */
function simulate(roundTripMs: number, bytesPerMs: number) {
  const wire = { now: 0, freeAt: 0, acks: [] as number[], arrivals: [] as { at: number; data: Buffer }[] };
  const send = (data: Buffer) => {
    wire.freeAt = Math.max(wire.freeAt, wire.now) + data.length / bytesPerMs;
    wire.arrivals.push({ at: wire.freeAt + roundTripMs / 2, data });
    wire.acks.push(wire.freeAt + roundTripMs);
  };
  const link = new Link({ send } as never, () => wire.now);
  link.noteRoundTrip(roundTripMs);
  const runTo = (time: number) => {
    while ((wire.acks[0] ?? Number.POSITIVE_INFINITY) <= time) {
      wire.now = wire.acks.shift()!;
      link.acknowledge();
    }
    wire.now = time;
  };
  return { link, runTo, arrivals: wire.arrivals };
}

test('on any link, lag does not build up, and the last frame always arrives', () => {
  const ranges = [
    fc.integer({ min: 1, max: 300 }),
    fc.integer({ min: 100, max: 50_000 }),
    fc.integer({ min: 5000, max: 100_000 }),
  ] as const;
  fc.assert(
    fc.property(...ranges, (roundTripMs, bytesPerMs, size) => {
      const { link, runTo, arrivals } = simulate(roundTripMs, bytesPerMs);
      // The width stands for the time at which the frame was made.
      for (let time = 0; time <= 16_000; time += 16) {
        runTo(time);
        link.offerFast({ bytes: Buffer.allocUnsafe(size), width: time, height: 1 });
      }
      runTo(1e6);
      const lags = arrivals.slice(-5).map(({ at, data }) => at - data.readUInt16BE(1));
      expect(Math.max(...lags)).toBeLessThan(roundTripMs * 2 + (size / bytesPerMs) * 3 + 32);
      expect(arrivals.at(-1)!.data.readUInt16BE(1)).toBe(16_000);
    }),
    { seed: 8, numRuns: 20 },
  );
});

test('a sharp picture arrives whole in parts, unless a fast frame overtakes it', () => {
  const sharp = { bytes: Buffer.alloc(500_000, 'sharp'), width: 1, height: 1 };
  const calm = simulate(50, 1250);
  calm.link.offerSharp(sharp);
  calm.runTo(1e6);
  expect(Buffer.concat(calm.arrivals.map(({ data }) => data.subarray(FRAME_HEADER_BYTES))).equals(sharp.bytes)).toBe(
    true,
  );
  const busy = simulate(50, 1250);
  busy.link.offerSharp(sharp);
  busy.link.offerFast({ ...sharp, bytes: Buffer.alloc(100) });
  busy.runTo(1e6);
  expect(busy.arrivals.map(({ data }) => data[0])).not.toContain(FRAME_KINDS.sharpEnd);
  expect(busy.arrivals.at(-1)!.data[0]).toBe(FRAME_KINDS.fast);
});
