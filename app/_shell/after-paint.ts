/** A window in the background paints nothing. */
const LONGEST_WAIT_MS = 100;

/** Runs `work` once the next frame is painted, so that it cannot delay that frame. The returned function calls it off. */
export function afterPaint(work: () => void): () => void {
  const cancel = (): void => {
    cancelAnimationFrame(frame);
    clearTimeout(timer);
  };
  const run = (): void => {
    cancel();
    work();
  };
  let timer = setTimeout(run, LONGEST_WAIT_MS);
  const frame = requestAnimationFrame(() => {
    clearTimeout(timer);
    timer = setTimeout(run);
  });
  return cancel;
}
