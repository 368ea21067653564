/** Properties that move an element, and those that can also show or hide it. Colours and shadows do neither. */
export const MOVES =
  /^(transform|translate|scale|rotate|(max|min)?(height|width)|top|left|right|bottom|inset|margin|grid)/i;
export const MOVES_OR_HIDES = new RegExp(`${MOVES.source}|^(opacity|visibility|display)`, 'i');

/** Infinite for one that is not running, or never ends. */
export function msLeftOf({ effect, playState, currentTime }: Animation): number {
  if (playState !== 'running' || !effect) return Number.POSITIVE_INFINITY;
  return Number(effect.getComputedTiming().endTime) - Number(currentTime);
}

export function animates({ effect }: Animation, properties: RegExp): boolean {
  const frames = effect instanceof KeyframeEffect ? effect.getKeyframes() : [];
  return frames.some((frame) => Object.keys(frame).some((key) => properties.test(key)));
}
