import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { watchForHang } from './hangs.ts';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

const silence = () => new Promise(() => {});

test.each([
  ['answers', { ping: async () => {} }, undefined],
  ['refuses', { ping: () => Promise.reject(new Error('No such method')) }, undefined],
  ['is not waited for', { ping: silence, isInDoubt: () => false }, undefined],
  ['is silent', { ping: silence }, 25],
  ['is silent and busy', { ping: silence, isBusy: async () => true }, 605],
])('a program that %s', async (_, watch, hungAtSeconds) => {
  const startedAt = Date.now();
  const hangs = [];
  watchForHang({ ...watch, patienceMs: 20_000, onHang: () => hangs.push((Date.now() - startedAt) / 1000) });
  await jest.advanceTimersByTimeAsync(3_600_000);
  expect(hangs).toEqual(hungAtSeconds ? [hungAtSeconds] : []);
});
