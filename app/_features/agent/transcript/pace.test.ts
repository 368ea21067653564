import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { endTyping, watchTyping } from '../typing.ts';
import { Pace } from './pace.ts';

const window = new EventTarget();
Object.assign(globalThis, { window, document: { getAnimations: () => [] } });
watchTyping();
beforeEach(() => jest.useFakeTimers());
afterEach(endTyping);

function typeFor(ms: number) {
  for (let at = 0; at < ms; at += 100) {
    window.dispatchEvent(new Event('keydown'));
    jest.advanceTimersByTime(100);
  }
}

/** The next draw of a transcript whose last one took this long. */
function drawAfter(costMs: number) {
  const pace = new Pace();
  pace.schedule(() => {});
  jest.advanceTimersByTime(costMs);
  pace.noteDrawn();
  const draw = jest.fn();
  pace.schedule(draw);
  return draw;
}

test('a quick draw is made between keys', () => {
  const draw = drawAfter(2);
  typeFor(200);
  expect(draw).toHaveBeenCalledTimes(1);
});

test('a slow draw waits for a pause in typing', () => {
  const draw = drawAfter(40);
  typeFor(1000);
  expect(draw).not.toHaveBeenCalled();
  jest.advanceTimersByTime(1000);
  expect(draw).toHaveBeenCalledTimes(1);
});

test('typing that never pauses holds it back for about three seconds', () => {
  const draw = drawAfter(40);
  typeFor(3000);
  expect(draw).not.toHaveBeenCalled();
  typeFor(500);
  expect(draw).toHaveBeenCalledTimes(1);
});
